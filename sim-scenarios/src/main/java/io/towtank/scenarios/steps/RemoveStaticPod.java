package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;

/** {@code removeStaticPod}: takes a manifest out of a node's folder of static pods. */
record RemoveStaticPod(Target target, String name) implements Step {
    private static final Form FORM = Target.NODES.required("name", Types.TEXT, "The name in the pod's manifest.");

    static final StepKind KIND = new StepKind(
            "removeStaticPod",
            "Takes a manifest out of the node's folder of static pods.",
            FORM,
            RemoveStaticPod::read);

    static Step read(Input input) {
        return new RemoveStaticPod(Target.nodes(input, FORM), input.get("name").string());
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        stage.find(target, ": " + name).forEach(node -> stage.machines().removeStaticPod(node.name(), name));
    }
}

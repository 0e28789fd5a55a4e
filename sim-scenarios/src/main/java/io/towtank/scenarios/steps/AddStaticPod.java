package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Document;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;

/** {@code addStaticPod}: puts a manifest into a node's folder of static pods. */
record AddStaticPod(Target target, String name, Document pod) implements Step {
    private static final Form FORM = Target.NODES.required("pod", Types.MANIFEST, "The Pod's manifest.");

    static final StepKind KIND = new StepKind(
            "addStaticPod", "Puts a manifest into the node's folder of static pods.", FORM, AddStaticPod::read);

    static Step read(Input input) {
        Input pod = input.get("pod");
        return new AddStaticPod(
                Target.nodes(input, FORM), pod.get("metadata").get("name").string(), pod.document());
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        stage.find(target, ": " + name).forEach(node -> stage.machines().addStaticPod(node.name(), pod));
    }
}

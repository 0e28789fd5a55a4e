package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;

/** {@code removeStaticPod}: takes a manifest out of a node's folder of static pods. */
record RemoveStaticPod(Target target, String name) implements Step {
    static Step read(Input input) {
        return new RemoveStaticPod(
                Target.nodes(input, "name"), input.get("name").string());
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

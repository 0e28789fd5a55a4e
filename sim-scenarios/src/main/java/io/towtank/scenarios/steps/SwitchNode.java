package io.towtank.scenarios.steps;

import io.towtank.core.kubelet.Machines;
import io.towtank.core.manifest.Input;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.function.BiConsumer;

/** {@code failNode} and {@code recoverNode}. */
record SwitchNode(Target target, BiConsumer<Machines, String> action) implements Step {
    static Step fail(Input input) {
        return new SwitchNode(Target.nodes(input), Machines::fail);
    }

    static Step recover(Input input) {
        return new SwitchNode(Target.nodes(input), Machines::recover);
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        stage.find(target, "").forEach(node -> action.accept(stage.machines(), node.name()));
    }
}

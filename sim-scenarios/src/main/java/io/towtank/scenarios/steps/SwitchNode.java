package io.towtank.scenarios.steps;

import io.towtank.core.kubelet.Machines;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.function.BiConsumer;

/** {@code failNode}, {@code shutdownNode} and {@code recoverNode}. */
record SwitchNode(Target target, BiConsumer<Machines, String> action) implements Step {
    private static final ValueType NODES = Types.NAME.or(Target.NODES).named("nodes");

    static final StepKind FAIL = new StepKind("failNode", "The node's kubelet goes silent.", NODES, SwitchNode::fail);

    static final StepKind RECOVER =
            new StepKind("recoverNode", "The node's kubelet comes back.", NODES, SwitchNode::recover);

    static final StepKind SHUT_DOWN = new StepKind(
            "shutdownNode",
            "The node is powered off until it recovers: gracefully, if its kubelet is so configured.",
            NODES,
            input -> new SwitchNode(Target.nodes(input, Target.NODES), Machines::shutdown));

    static Step fail(Input input) {
        return new SwitchNode(Target.nodes(input, Target.NODES), Machines::fail);
    }

    static Step recover(Input input) {
        return new SwitchNode(Target.nodes(input, Target.NODES), Machines::recover);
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

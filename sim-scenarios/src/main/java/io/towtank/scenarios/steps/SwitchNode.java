package io.towtank.scenarios.steps;

import io.towtank.core.kubelet.Machines;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Types;
import io.towtank.core.schema.ValueType;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** {@code failNode}, {@code shutdownNode} and {@code recoverNode}. */
record SwitchNode(Target target, BiConsumer<Machines, String> action) implements Step {
    private static final ValueType NODES = Types.NAME.or(Target.NODES).named("nodes");

    static final StepKind FAIL =
            new StepKind("failNode", "The node's kubelet goes silent.", NODES, reader(Machines::fail));

    static final StepKind RECOVER =
            new StepKind("recoverNode", "The node's kubelet comes back.", NODES, reader(Machines::recover));

    static final StepKind SHUT_DOWN = new StepKind(
            "shutdownNode",
            "The node is powered off until it recovers: gracefully, if its kubelet is so configured.",
            NODES,
            reader(Machines::shutdown));

    private static Function<Input, Step> reader(BiConsumer<Machines, String> action) {
        return input -> new SwitchNode(Target.nodes(input, Target.NODES), action);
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

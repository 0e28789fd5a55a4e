package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.time.Duration;

/** {@code rebootNode}. */
record RebootNode(Target nodes, Duration downtime) implements Step {
    private static final Form FORM = Target.NODES.field("for", Types.DURATION, "1m", "Until the kubelet returns.");
    static final StepKind KIND = new StepKind(
            "rebootNode",
            "All containers of the node die at once, and its kubelet returns later.",
            Types.NAME.or(FORM),
            RebootNode::read);

    static Step read(Input input) {
        Target nodes = Target.nodes(input, FORM);
        long downtime = input.isObject() ? input.get("for").or(Times.MINUTE, Input::duration) : Times.MINUTE;
        return new RebootNode(nodes, Duration.ofNanos(downtime));
    }

    @Override
    public void verify(Roster roster) {
        nodes.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        stage.find(nodes, "").forEach(node -> stage.machines().reboot(node.name(), downtime));
    }
}

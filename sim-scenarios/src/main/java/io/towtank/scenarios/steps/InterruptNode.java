package io.towtank.scenarios.steps;

import io.towtank.core.cloud.CloudOperations;
import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;

/** {@code interruptNode}: the cloud takes a machine back, as it does with spot capacity. */
record InterruptNode(Target nodes, long notice) implements Step {
    private static final Form FORM =
            Target.NODES.field("notice", Types.DURATION, "2m", "From the notice until the machine is gone.");
    static final StepKind KIND = new StepKind(
            "interruptNode",
            "The machine is gone after a notice, and its Node is deleted. Its group, or Karpenter, gets another.",
            Types.NAME.or(FORM),
            InterruptNode::read);

    static Step read(Input input) {
        Target nodes = Target.nodes(input, FORM);
        long usual = CloudOperations.SPOT_NOTICE;
        return new InterruptNode(nodes, input.isObject() ? input.get("notice").or(usual, Input::duration) : usual);
    }

    @Override
    public void verify(Roster roster) {
        nodes.verify(roster);
    }

    @Override
    public boolean replacesNodes() {
        return true;
    }

    @Override
    public void run(Stage stage) {
        CloudOperations cloud = stage.simulation().service(CloudOperations.class);
        stage.find(nodes, "").forEach(node -> cloud.interrupt(node.name(), notice));
    }
}

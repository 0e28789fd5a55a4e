package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;

/** {@code setCondition}: reports a problem of a node, as the node problem detector does. */
record SetCondition(Target target, String type, String status, String reason, String message) implements Step {
    private static final Form FORM = Target.NODES
            .required("type", Types.TEXT, "The condition's type, such as KernelDeadlock.")
            .field("status", Types.CONDITION_STATUS, "True", "The condition's status.")
            .field("reason", Types.TEXT, "The condition's reason.")
            .field("message", Types.TEXT, "The condition's message.");

    static final StepKind KIND = new StepKind(
            "setCondition", "Gives a node a condition, as the node problem detector does.", FORM, SetCondition::read);

    static Step read(Input input) {
        return new SetCondition(
                Target.nodes(input, FORM),
                input.get("type").string(),
                input.get("status").or("True", SetCondition::status),
                input.get("reason").string(""),
                input.get("message").string(""));
    }

    /** YAML reads a bare {@code True} as a boolean. */
    private static String status(Input input) {
        if (input.value() instanceof Boolean truth) {
            return truth ? "True" : "False";
        }
        return input.oneOf("status", List.of("True", "False", "Unknown"));
    }

    @Override
    public void verify(Roster roster) {
        target.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        stage.find(target, ": " + type + "=" + status)
                .forEach(node -> stage.machines().setCondition(node.name(), type, status, reason, message));
    }
}

package io.towtank.scenarios.steps;

import io.towtank.core.manifest.Input;
import io.towtank.scenarios.targets.Roster;
import io.towtank.scenarios.targets.Target;
import java.util.List;

/** {@code setCondition}: reports a problem of a node, as the node problem detector does. */
record SetCondition(Target target, String type, String status, String reason, String message) implements Step {
    static Step read(Input input) {
        return new SetCondition(
                Target.nodes(input, "type", "status", "reason", "message"),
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

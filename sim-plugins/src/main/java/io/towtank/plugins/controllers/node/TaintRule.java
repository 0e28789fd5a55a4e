package io.towtank.plugins.controllers.node;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import io.towtank.core.text.Words;
import java.util.List;

/** A node has the taint while its condition of that type has that status. */
public record TaintRule(String condition, String status, Taint taint) {
    public static final Form FORM = Form.EMPTY
            .required("condition", Types.NAME, "The condition's type, such as KernelDeadlock.")
            .field("status", Types.CONDITION_STATUS, "True", "The status that brings the taint.")
            .required(
                    "taint",
                    Types.TAINT.named("taint"),
                    "The node has this taint while it has the condition, and loses it otherwise.");

    static final List<TaintRule> STOCK = List.of(
            noSchedule(Condition.READY, "False", Taint.NOT_READY),
            noSchedule(Condition.READY, "Unknown", Taint.UNREACHABLE),
            noSchedule("MemoryPressure", "True", Taint.MEMORY_PRESSURE),
            noSchedule("DiskPressure", "True", Taint.DISK_PRESSURE),
            noSchedule("PIDPressure", "True", Taint.PID_PRESSURE),
            noSchedule("NetworkUnavailable", "True", Taint.NETWORK_UNAVAILABLE));

    private static final List<String> STATUSES = List.of("True", "False", "Unknown");

    /** Validates a rule that a user gave. */
    public static TaintRule checked(String condition, String status, Taint taint) {
        if (!STATUSES.contains(status)) {
            throw new BadInputException(Words.unknown("status", status, STATUSES)).under("status");
        }
        if (condition.isEmpty()) {
            throw new BadInputException("is required").under("condition");
        }
        if (taint.key().isEmpty()) {
            throw new BadInputException("is required").under("taint.key");
        }
        boolean ofReadiness = taint.key().equals(Taint.NOT_READY) || taint.key().equals(Taint.UNREACHABLE);
        if (ofReadiness && taint.effect() == Taint.Effect.NO_EXECUTE) {
            throw new BadInputException("the node controller sets and lifts this taint itself").under("taint");
        }
        return new TaintRule(condition, status, taint);
    }

    /** Reads a rule such as {@code {condition: KernelDeadlock, taint: {key: deadlock, effect: NoExecute}}}. */
    public static TaintRule read(Input rule) {
        FORM.check(rule);
        Input taint = Types.TAINT.check(rule.get("taint"));
        String condition = rule.get("condition").string();
        // YAML reads an unquoted True as a boolean.
        String status = rule.get("status")
                .or("True", given -> given.value() instanceof Boolean yes ? (yes ? "True" : "False") : given.text());
        Taint wanted = taint.parsed(() -> Taint.of(taint.fields()));
        return rule.parsed(() -> checked(condition, status, wanted));
    }

    private static TaintRule noSchedule(String condition, String status, String key) {
        return new TaintRule(condition, status, Taint.of(key, Taint.Effect.NO_SCHEDULE));
    }

    boolean holdsFor(Node node) {
        Condition found = node.conditions().get(condition);
        return found != null && found.status().equals(status);
    }
}

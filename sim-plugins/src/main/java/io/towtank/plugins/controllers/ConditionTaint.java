package io.towtank.plugins.controllers;

import io.towtank.core.actor.Extension;
import io.towtank.core.internal.text.Words;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Taint;
import io.towtank.plugins.controllers.internal.node.NodeLifecycleController;
import java.util.List;

/**
 * A rule that turns a node condition into a taint, as the tools that go with the node problem detector do. The rule
 * owns the taint's key and effect: a node has that taint while it has the condition, and loses it otherwise.
 *
 * @param condition the condition's type, such as {@code KernelDeadlock}
 * @param status {@code True}, {@code False} or {@code Unknown}
 */
public record ConditionTaint(String condition, String status, Taint taint) implements Extension {
    private static final List<String> STATUSES = List.of("True", "False", "Unknown");

    public ConditionTaint {
        if (!STATUSES.contains(status)) {
            throw new BadInputException(Words.unknown("status", status, STATUSES)).under("status");
        }
        if (condition.isEmpty()) {
            throw new BadInputException("is required").under("condition");
        }
        if (taint.key().isEmpty()) {
            throw new BadInputException("is required").under("taint.key");
        }
        if (NodeLifecycleController.ownsEviction(taint)) {
            throw new BadInputException("the node controller sets and lifts this taint itself").under("taint");
        }
    }

    /** Taints a node with that key and effect while the condition is {@code True}. */
    public static ConditionTaint of(String condition, String key, Taint.Effect effect) {
        return new ConditionTaint(condition, "True", Taint.of(key, effect));
    }

    /** Reads a rule such as {@code {condition: KernelDeadlock, taint: {key: deadlock, effect: NoExecute}}}. */
    public static ConditionTaint of(Input rule) {
        rule.only("condition", "status", "taint");
        Input taint = rule.get("taint").only("key", "value", "effect");
        String condition = rule.get("condition").string();
        // YAML reads an unquoted True as a boolean.
        String status = rule.get("status").or("True", given -> switch (given.text()) {
            case "true" -> "True";
            case "false" -> "False";
            default -> given.text();
        });
        Taint wanted = taint.parsed(() -> Taint.of(taint.fields()));
        return rule.parsed(() -> new ConditionTaint(condition, status, wanted));
    }
}

package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

/**
 * A pod's leave to be on a tainted node.
 *
 * @param key empty for every key
 * @param exists whether the operator is {@code Exists}, which takes every value
 * @param effect {@code null} for every effect
 * @param seconds how long a NoExecute taint is borne; {@code null} for ever
 */
public record Toleration(
        String key,
        boolean exists,
        String value,
        Taint.@Nullable Effect effect,
        @Nullable Long seconds) {

    static Toleration of(Fields toleration) {
        return new Toleration(
                toleration.string("key", ""),
                toleration.string("operator", "").equals("Exists"),
                toleration.string("value", ""),
                toleration.string("effect", "").isEmpty()
                        ? null
                        : Enums.constant(Taint.Effect.class, toleration, "effect", null),
                toleration.number("tolerationSeconds"));
    }

    /** Whether its key, value and effect cover that taint, for however long. */
    public boolean tolerates(Taint taint) {
        return (effect == null || effect == taint.effect())
                && (key.isEmpty() || key.equals(taint.key()))
                && (exists || value.equals(taint.value()));
    }
}

package io.towtank.core.model;

import org.jspecify.annotations.Nullable;

public final class Toleration {
    private final Fields fields;
    private final String key;
    private final boolean exists;
    private final String value;
    private final Taint.@Nullable Effect effect;
    private final @Nullable Long seconds;

    Toleration(Fields fields) {
        this.fields = fields;
        this.key = fields.string("key", "");
        this.exists = fields.string("operator", "").equals("Exists");
        this.value = fields.string("value", "");
        this.effect = fields.string("effect", "").isEmpty()
                ? null
                : Enums.constant(Taint.Effect.class, fields, "effect", null);
        this.seconds = fields.number("tolerationSeconds");
    }

    /** Whether its key, value and effect cover that taint, for however long. */
    public boolean tolerates(Taint taint) {
        return (effect == null || effect == taint.effect())
                && (key.isEmpty() || key.equals(taint.key()))
                && (exists || value.equals(taint.value()));
    }

    /** Returns {@code tolerationSeconds}, or {@code null} if the taint is tolerated forever. */
    public @Nullable Long seconds() {
        return seconds;
    }

    public Fields fields() {
        return fields;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Toleration that && fields.equals(that.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}

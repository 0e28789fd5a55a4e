package io.towtank.core.api;

import org.jspecify.annotations.Nullable;

/** The API server's answer to a call: a value, or a refusal. */
public final class Reply<T> {
    private final @Nullable T value;
    private final @Nullable ApiException refusal;

    private Reply(@Nullable T value, @Nullable ApiException refusal) {
        this.value = value;
        this.refusal = refusal;
    }

    public static <T> Reply<T> of(T value) {
        return new Reply<>(value, null);
    }

    public static <T> Reply<T> refused(ApiException refusal) {
        return new Reply<>(null, refusal);
    }

    public boolean isOk() {
        return refusal == null;
    }

    /** Whether it was refused with 404, which a controller mostly takes for done. */
    public boolean isNotFound() {
        return refusal != null && refusal.isNotFound();
    }

    /** The object as the call left it. Only a reply that is OK has one. */
    public T value() {
        if (value == null) {
            throw new IllegalStateException("the call was refused", refusal);
        }
        return value;
    }

    /** Why the call was refused. Only a reply that is not OK has a reason. */
    public ApiException refusal() {
        if (refusal == null) {
            throw new IllegalStateException("the call was not refused");
        }
        return refusal;
    }
}

package io.towtank.core.api;

import org.jspecify.annotations.Nullable;

/**
 * How an object is deleted.
 *
 * @param graceSeconds {@code null} for the pod's own grace period
 * @param uid the object must have this one, unless it is empty
 */
public record Deletion(@Nullable Long graceSeconds, Propagation propagation, String uid) {
    public static final Deletion DEFAULT = new Deletion(null, Propagation.BACKGROUND, "");

    /** The finalizer that holds an owner until the garbage collector has released its dependents. */
    public static final String ORPHAN_FINALIZER = "orphan";

    /** The finalizer that holds an owner until the garbage collector has deleted its dependents. */
    public static final String FOREGROUND_FINALIZER = "foregroundDeletion";

    /** What becomes of the object's dependents. */
    public enum Propagation {
        BACKGROUND,
        FOREGROUND,
        ORPHAN
    }

    public Deletion withGraceSeconds(long seconds) {
        return new Deletion(seconds, propagation, uid);
    }

    public Deletion withPropagation(Propagation value) {
        return new Deletion(graceSeconds, value, uid);
    }

    public Deletion withUid(String value) {
        return new Deletion(graceSeconds, propagation, value);
    }
}

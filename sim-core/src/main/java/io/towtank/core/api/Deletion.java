package io.towtank.core.api;

import org.jspecify.annotations.Nullable;

/** How an object is deleted: Kubernetes' {@code DeleteOptions}. Begin with {@link #DEFAULT}. */
public final class Deletion {
    /** With the pod's own grace period, in the background, and whatever the object's uid. */
    public static final Deletion DEFAULT = new Deletion(null, Propagation.BACKGROUND, "");

    /** The finalizer that holds an owner until the garbage collector has released its dependents. */
    public static final String ORPHAN_FINALIZER = "orphan";

    /** The finalizer that holds an owner until the garbage collector has deleted its dependents. */
    public static final String FOREGROUND_FINALIZER = "foregroundDeletion";

    /** What becomes of the object's dependents. */
    public enum Propagation {
        /** They are deleted after it has gone. */
        BACKGROUND,
        /** They are deleted first, while it is terminating. */
        FOREGROUND,
        /** They stay, and lose their reference to it. */
        ORPHAN
    }

    private final @Nullable Long graceSeconds;
    private final Propagation propagation;
    private final String uid;

    private Deletion(@Nullable Long graceSeconds, Propagation propagation, String uid) {
        this.graceSeconds = graceSeconds;
        this.propagation = propagation;
        this.uid = uid;
    }

    /** {@code null} for the pod's own grace period. */
    public @Nullable Long graceSeconds() {
        return graceSeconds;
    }

    public Propagation propagation() {
        return propagation;
    }

    /** The uid that the object must have; empty for any. */
    public String uid() {
        return uid;
    }

    /** A copy with that grace period. With 0 a pod leaves the API at once, as with {@code --force}. */
    public Deletion withGraceSeconds(long seconds) {
        return new Deletion(seconds, propagation, uid);
    }

    public Deletion withPropagation(Propagation value) {
        return new Deletion(graceSeconds, value, uid);
    }

    /** A copy that is refused for a newer object of the same name. */
    public Deletion withUid(String value) {
        return new Deletion(graceSeconds, propagation, value);
    }
}

package io.towtank.core.scheduler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a plugin refuses a node. Keep one as a constant, so that refusing allocates nothing. */
public final class Rejection {
    private final List<String> reasons;
    private final boolean resolvable;
    private final boolean error;
    private final int hash;

    private Rejection(List<String> reasons, boolean resolvable, boolean error) {
        if (reasons.isEmpty()) {
            throw new IllegalArgumentException("a rejection needs a reason");
        }
        this.reasons = reasons;
        this.resolvable = resolvable;
        this.error = error;
        this.hash = reasons.hashCode() * 2 + (resolvable ? 1 : 0);
    }

    /** One that preempting the node's pods might lift. A reason reads well after a count: "node(s) were too hot". */
    public static Rejection of(String... reasons) {
        return new Rejection(List.of(reasons), true, false);
    }

    /** One that no preemption lifts. */
    public static Rejection unresolvable(String... reasons) {
        return new Rejection(List.of(reasons), false, false);
    }

    /**
     * One that fails the whole attempt, even if other nodes pass; the pod is tried again after its back-off. Only a
     * filter that reads {@link Filtering.Reads#ANYTHING} may give it.
     */
    public static Rejection error(String message) {
        return new Rejection(List.of(message), false, true);
    }

    boolean isError() {
        return error;
    }

    public List<String> reasons() {
        return reasons;
    }

    /** Whether preempting the node's pods might lift it. */
    public boolean isResolvable() {
        return resolvable;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Rejection that
                        && resolvable == that.resolvable
                        && error == that.error
                        && reasons.equals(that.reasons));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return String.join(", ", reasons);
    }
}

package io.towtank.core.scheduler;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Why a plugin refuses a node. Keep one as a constant, so that refusing allocates nothing. */
public final class Rejection {
    private final List<String> reasons;
    private final boolean resolvable;
    private final int hash;

    private Rejection(List<String> reasons, boolean resolvable) {
        if (reasons.isEmpty()) {
            throw new IllegalArgumentException("a rejection needs a reason");
        }
        this.reasons = reasons;
        this.resolvable = resolvable;
        this.hash = reasons.hashCode() * 2 + (resolvable ? 1 : 0);
    }

    /** One that preempting the node's pods might lift. A reason reads well after a count: "node(s) were too hot". */
    public static Rejection of(String... reasons) {
        return new Rejection(List.of(reasons), true);
    }

    /** One that no preemption lifts. */
    public static Rejection unresolvable(String... reasons) {
        return new Rejection(List.of(reasons), false);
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
                || (other instanceof Rejection that && resolvable == that.resolvable && reasons.equals(that.reasons));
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

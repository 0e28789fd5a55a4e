package io.towtank.core.scheduler;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The answer of a {@link PermitPlugin}. */
public final class Permit {
    private static final Permit ALLOW = new Permit(null, null);

    final @Nullable String rejection;
    final @Nullable Duration timeout;

    private Permit(@Nullable String rejection, @Nullable Duration timeout) {
        this.rejection = rejection;
        this.timeout = timeout;
    }

    public static Permit allow() {
        return ALLOW;
    }

    /** Unreserves the pod and makes it unschedulable. */
    public static Permit reject(String reason) {
        return new Permit(reason, null);
    }

    /** The pod becomes a {@link WaitingPod}, and is rejected unless the plugin allows it within that time, or 15 min. */
    public static Permit waitAtMost(Duration timeout) {
        return new Permit(null, timeout);
    }
}

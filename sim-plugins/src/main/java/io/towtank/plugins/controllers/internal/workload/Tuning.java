package io.towtank.plugins.controllers.internal.workload;

import io.towtank.core.internal.control.Flags;
import io.towtank.plugins.controllers.internal.RateLimit;

/** A workload controller's rate limit, and how many objects it syncs side by side. */
public record Tuning(RateLimit limit, int workers) {
    /** Reads the flag {@code concurrent-NAME-syncs}. */
    public static Tuning of(Flags flags, RateLimit limit, String name) {
        String flag = "concurrent-" + name + "-syncs";
        int workers = flags.integer(flag, name.equals("daemonset") ? 2 : 5);
        if (workers < 1) {
            throw flags.get(flag).error("must be at least 1");
        }
        return new Tuning(limit, workers);
    }
}

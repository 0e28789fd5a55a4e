package io.towtank.plugins.controllers.workload;

import io.towtank.core.actor.Flags;
import io.towtank.plugins.controllers.shared.RateLimit;

/** A workload controller's rate limit, and how many objects it syncs side by side. */
public record SyncOptions(RateLimit limit, int workers) {
    /** Reads the flag {@code concurrent-NAME-syncs}. */
    public static SyncOptions of(Flags flags, RateLimit limit, String name) {
        int otherwise = name.equals("daemonset") ? 2 : 5;
        return new SyncOptions(
                limit,
                flags.atLeast(
                        "concurrent-" + name + "-syncs",
                        1,
                        otherwise,
                        "How many objects that controller syncs side by side."));
    }
}

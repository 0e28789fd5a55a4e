package io.towtank.plugins.controllers.shared;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Flags;
import io.towtank.core.api.ApiClient;

/**
 * The limit that each controller's client has for itself. It makes a hot loop cost virtual time, so it cannot be
 * switched off.
 */
public record RateLimit(double callsPerSecond, int burst) {
    private static final int MOST = 1_000_000;

    public static RateLimit of(Flags flags) {
        double rate =
                flags.decimal("kube-api-qps", 0.01, MOST, 20, "How many calls each controller may make in a second.");

        return new RateLimit(
                rate, flags.integer("kube-api-burst", 1, MOST, 30, "How many calls each controller may make at once."));
    }

    /** For the few controllers that upstream gives a multiple of the limit. */
    public RateLimit times(int rateFactor, int burstFactor) {
        return new RateLimit(callsPerSecond * rateFactor, burst * burstFactor);
    }

    public ApiClient connect(ActorContext context) {
        return context.connect(callsPerSecond, burst);
    }
}

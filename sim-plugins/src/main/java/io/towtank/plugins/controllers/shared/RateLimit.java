package io.towtank.plugins.controllers.shared;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Flags;
import io.towtank.core.api.ApiClient;
import io.towtank.plugins.shared.FlagRanges;

/**
 * The limit that each controller's client has for itself. It makes a hot loop cost virtual time, so it cannot be
 * switched off.
 */
public record RateLimit(double callsPerSecond, int burst) {
    private static final int MOST = 1_000_000;

    /** Reads {@code kube-api-qps} and {@code kube-api-burst}. */
    public static RateLimit of(Flags flags) {
        double rate = flags.decimal("kube-api-qps", 20);
        if (rate < 0.01 || rate > MOST) {
            throw flags.get("kube-api-qps").error("must be between 0.01 and " + MOST);
        }
        return new RateLimit(rate, FlagRanges.upTo(MOST, flags, "kube-api-burst", 30));
    }

    /** For the few controllers that upstream gives a multiple of the limit. */
    public RateLimit times(int rateFactor, int burstFactor) {
        return new RateLimit(callsPerSecond * rateFactor, burst * burstFactor);
    }

    /** A client with a bucket of its own; a controller makes one when it starts. */
    public ApiClient connect(ActorContext context) {
        return context.connect(callsPerSecond, burst);
    }
}

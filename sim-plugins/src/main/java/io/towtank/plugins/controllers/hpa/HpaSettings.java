package io.towtank.plugins.controllers.hpa;

import io.towtank.core.actor.Flags;
import io.towtank.core.model.Times;
import io.towtank.plugins.shared.FlagRanges;

/** The autoscaler's flags. Spans are in nanoseconds. */
public record HpaSettings(
        long period, long downscaleWindow, double tolerance, long cpuInitialization, long readinessDelay) {
    private static final String PREFIX = "horizontal-pod-autoscaler-";

    public static HpaSettings of(Flags flags) {
        return new HpaSettings(
                FlagRanges.period(flags, PREFIX + "sync-period", 15 * Times.SECOND),
                flags.duration(PREFIX + "downscale-stabilization", 5 * Times.MINUTE),
                FlagRanges.notNegative(flags, PREFIX + "tolerance", 0.1),
                flags.duration(PREFIX + "cpu-initialization-period", 5 * Times.MINUTE),
                flags.duration(PREFIX + "initial-readiness-delay", 30 * Times.SECOND));
    }
}

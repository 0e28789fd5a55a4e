package io.towtank.plugins.controllers.node;

import io.towtank.core.actor.Flags;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Times;
import io.towtank.plugins.shared.FlagRanges;

/**
 * The node controller's flags. Spans are in nanoseconds, and rates in nodes a second for each zone.
 *
 * @param largeZone up to this many nodes, a zone in partial disruption has no evictions at all
 */
public record NodeLifecycleSettings(
        long monitorPeriod, long gracePeriod, double rate, double secondaryRate, int largeZone, double unhealthyShare) {
    private static final Gap FLAPPING = new Gap("node-flapping", "`node-monitor-grace-period` is 10 s or less.");

    private static final long LEASE_RENEWAL = 10 * Times.SECOND;

    public static NodeLifecycleSettings of(Flags flags, Reporter reporter) {
        long grace = FlagRanges.period(flags, "node-monitor-grace-period", 50 * Times.SECOND);
        if (grace <= LEASE_RENEWAL) {
            reporter.report(FLAPPING.everywhere(
                    "node-monitor-grace-period is no longer than the 10s between a kubelet's lease renewals:"
                            + " real nodes would flap between Ready and Unknown, which is not modelled"));
        }
        return new NodeLifecycleSettings(
                FlagRanges.period(flags, "node-monitor-period", 5 * Times.SECOND),
                grace,
                FlagRanges.notNegative(flags, "node-eviction-rate", 0.1),
                FlagRanges.notNegative(flags, "secondary-node-eviction-rate", 0.01),
                flags.integer("large-cluster-size-threshold", 50),
                FlagRanges.notNegative(flags, "unhealthy-zone-threshold", 0.55));
    }
}

package io.towtank.plugins.controllers.node;

import io.towtank.core.actor.Flags;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Times;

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
        long grace = flags.period(
                "node-monitor-grace-period",
                50 * Times.SECOND,
                "How long a node may be silent before it is marked unreachable.");
        if (grace <= LEASE_RENEWAL) {
            reporter.report(FLAPPING.everywhere(
                    "node-monitor-grace-period is no longer than the 10s between a kubelet's lease renewals:"
                            + " real nodes would flap between Ready and Unknown, which is not modelled"));
        }
        return new NodeLifecycleSettings(
                flags.period("node-monitor-period", 5 * Times.SECOND, "How often the nodes' health is looked at."),
                grace,
                flags.decimal(
                        "node-eviction-rate", 0.1, "Nodes a second that get a NoExecute taint in a healthy zone."),
                flags.decimal("secondary-node-eviction-rate", 0.01, "The same in an unhealthy zone that is large."),
                flags.integer(
                        "large-cluster-size-threshold",
                        50,
                        "An unhealthy zone of at most this many nodes has no evictions."),
                flags.decimal(
                        "unhealthy-zone-threshold",
                        0.55,
                        "The share of nodes that are not Ready from which a zone is unhealthy."));
    }
}

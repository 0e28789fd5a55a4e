package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.Flags;
import io.towtank.core.model.Times;
import io.towtank.plugins.shared.FlagRanges;
import java.util.List;

/** The flags that are modelled, with the defaults of 1.34. Spans are nanoseconds. */
final class Options {
    /** Which pods and nodes a scale-up considers, and how far it may go. */
    record Up(
            long newPodDelay, int maxNodesTotal, int maxNodesAtOnce, boolean enforceMinSize, boolean forceDaemonSets) {}

    /** When requests and nodes count as failed. */
    record Failure(
            long provisionTime,
            Backoff backoff,
            long backoffReset,
            int okUnready,
            double unreadyPercentage,
            boolean deleteBelowMinSize) {}

    /** Which nodes are candidates for removal. */
    record Candidacy(
            double threshold,
            double gpuThreshold,
            boolean ignoreDaemonSets,
            boolean ignoreMirrors,
            boolean unreadyToo,
            long recheck) {}

    /** Which pods keep their node. */
    record Blocking(
            boolean systemPods,
            long systemPodTimeout,
            boolean localStorage,
            boolean customControllers,
            int minReplicas) {}

    /** How long a scale-down waits. The last three hold for each group by itself if they are {@code local}. */
    record Delays(long unneeded, long unready, long afterAdd, long afterDelete, long afterFailure, boolean local) {}

    /** How nodes are taken away. */
    record Draining(
            int parallelism,
            int drainParallelism,
            int softTaints,
            long afterTaint,
            boolean cordon,
            int graceSeconds,
            long evictionTime,
            boolean daemonSetsOfEmpty,
            boolean daemonSetsOfOccupied) {}

    final long scanInterval;
    final int expendableBelow;
    final String namespace;
    final String statusName;
    final boolean writesStatus;
    final boolean duplicatesEvents;
    final boolean scalesDown;
    final boolean keepsSpreadHard;
    final boolean reportsProvisioning;
    final Up up;
    final Failure failure;
    final Candidacy candidacy;
    final Blocking blocking;
    final Delays delays;
    final Draining draining;
    final Totals totals;
    final Similarity similarity;
    final NodeTaints taints;

    Options(Flags flags, boolean keepsSpreadHard, boolean reportsProvisioning) {
        this.keepsSpreadHard = keepsSpreadHard;
        this.reportsProvisioning = reportsProvisioning;
        scanInterval = FlagRanges.period(flags, "scan-interval", 10 * Times.SECOND);
        flags.get("estimator").or("", name -> name.oneOf("estimator", List.of("binpacking")));
        expendableBelow = flags.integer("expendable-pods-priority-cutoff", -10);
        namespace = flags.string("namespace", "kube-system");
        statusName = flags.string("status-config-map-name", "cluster-autoscaler-status");
        writesStatus = flags.bool("write-status-configmap", true);
        duplicatesEvents = flags.bool("record-duplicated-events", false);
        scalesDown = flags.bool("scale-down-enabled", true);
        up = new Up(
                flags.duration("new-pod-scale-up-delay", 0),
                FlagRanges.atLeast(0, flags, "max-nodes-total", 0),
                FlagRanges.atLeast(0, flags, "max-nodes-per-scaleup", 1000),
                flags.bool("enforce-node-group-min-size", false),
                flags.bool("force-ds", false));
        failure = new Failure(
                flags.duration("max-node-provision-time", 15 * Times.MINUTE),
                new Backoff(
                        flags.duration("initial-node-group-backoff-duration", 5 * Times.MINUTE),
                        flags.duration("max-node-group-backoff-duration", 30 * Times.MINUTE)),
                flags.duration("node-group-backoff-reset-timeout", 3 * Times.HOUR),
                FlagRanges.atLeast(0, flags, "ok-total-unready-count", 3),
                FlagRanges.notNegative(flags, "max-total-unready-percentage", 45),
                flags.bool("force-delete-unregistered-nodes", false));
        candidacy = new Candidacy(
                FlagRanges.notNegative(flags, "scale-down-utilization-threshold", 0.5),
                FlagRanges.notNegative(flags, "scale-down-gpu-utilization-threshold", 0.5),
                flags.bool("ignore-daemonsets-utilization", false),
                flags.bool("ignore-mirror-pods-utilization", false),
                flags.bool("scale-down-unready-enabled", true),
                flags.duration("unremovable-node-recheck-timeout", 5 * Times.MINUTE));
        blocking = new Blocking(
                flags.bool("skip-nodes-with-system-pods", true),
                flags.duration("blocking-system-pod-distruption-timeout", Times.HOUR),
                flags.bool("skip-nodes-with-local-storage", true),
                flags.bool("skip-nodes-with-custom-controller-pods", true),
                FlagRanges.atLeast(0, flags, "min-replica-count", 0));
        delays = new Delays(
                flags.duration("scale-down-unneeded-time", 10 * Times.MINUTE),
                flags.duration("scale-down-unready-time", 20 * Times.MINUTE),
                flags.duration("scale-down-delay-after-add", 10 * Times.MINUTE),
                flags.duration("scale-down-delay-after-delete", 0),
                flags.duration("scale-down-delay-after-failure", 3 * Times.MINUTE),
                flags.bool("scale-down-delay-type-local", false));
        draining = new Draining(
                FlagRanges.atLeast(0, flags, "max-scale-down-parallelism", 10),
                FlagRanges.atLeast(0, flags, "max-drain-parallelism", 1),
                FlagRanges.atLeast(0, flags, "max-bulk-soft-taint-count", 10),
                flags.duration("node-delete-delay-after-taint", 5 * Times.SECOND),
                flags.bool("cordon-node-before-terminating", true),
                FlagRanges.atLeast(0, flags, "max-graceful-termination-sec", 600),
                flags.duration("max-pod-eviction-time", 2 * Times.MINUTE),
                flags.bool("daemonset-eviction-for-empty-nodes", false),
                flags.bool("daemonset-eviction-for-occupied-nodes", true));
        totals = Totals.of(flags);
        similarity = Similarity.of(flags);
        taints = NodeTaints.of(flags);
    }
}

package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.Flags;
import io.towtank.core.model.Times;
import io.towtank.plugins.shared.FlagRanges;
import java.util.List;

/** The flags that are modelled, with the defaults of 1.34. Durations are in nanoseconds. */
final class Options {
    record ScaleUpOptions(
            long newPodDelay,
            int maxNodesTotal,
            int maxNodesPerScaleUp,
            boolean enforceMinSize,
            boolean forceDaemonSets) {}

    record HealthOptions(
            long provisionTime,
            Backoff backoff,
            long backoffReset,
            int okUnreadyCount,
            double maxUnreadyPercentage,
            boolean forceDeleteUnregistered) {}

    record Eligibility(
            double threshold,
            double gpuThreshold,
            boolean ignoreDaemonSets,
            boolean ignoreMirrors,
            boolean unreadyEnabled,
            long recheckTimeout) {}

    record SkipNodesWith(
            boolean systemPods,
            long systemPodTimeout,
            boolean localStorage,
            boolean customControllers,
            int minReplicas) {}

    /** With {@code local}, the three {@code after} delays apply to each node group separately. */
    record Delays(long unneeded, long unready, long afterAdd, long afterDelete, long afterFailure, boolean local) {}

    record DeletionOptions(
            int parallelism,
            int drainParallelism,
            int maxSoftTaints,
            long delayAfterTaint,
            boolean cordon,
            int maxGraceSeconds,
            long maxEvictionTime,
            boolean evictDaemonsIfEmpty,
            boolean evictDaemonsIfOccupied) {}

    final long scanInterval;
    final int expendablePriorityCutoff;
    final String namespace;
    final String statusConfigMapName;
    final boolean writesStatus;
    final boolean recordsDuplicateEvents;
    final boolean scaleDownEnabled;
    final boolean ignoresSpreadFallback;
    final boolean setsProvisioningCondition;
    final ScaleUpOptions scaleUp;
    final HealthOptions health;
    final Eligibility eligibility;
    final SkipNodesWith skipNodesWith;
    final Delays delays;
    final DeletionOptions deletion;
    final ResourceLimiter resourceLimiter;
    final NodeGroupComparator comparator;
    final TaintConfig taints;

    Options(Flags flags, boolean ignoresSpreadFallback, boolean setsProvisioningCondition) {
        this.ignoresSpreadFallback = ignoresSpreadFallback;
        this.setsProvisioningCondition = setsProvisioningCondition;
        scanInterval = FlagRanges.period(flags, "scan-interval", 10 * Times.SECOND);
        flags.get("estimator").or("", name -> name.oneOf("estimator", List.of("binpacking")));
        expendablePriorityCutoff = flags.integer("expendable-pods-priority-cutoff", -10);
        namespace = flags.string("namespace", "kube-system");
        statusConfigMapName = flags.string("status-config-map-name", "cluster-autoscaler-status");
        writesStatus = flags.bool("write-status-configmap", true);
        recordsDuplicateEvents = flags.bool("record-duplicated-events", false);
        scaleDownEnabled = flags.bool("scale-down-enabled", true);
        scaleUp = new ScaleUpOptions(
                flags.duration("new-pod-scale-up-delay", 0),
                FlagRanges.atLeast(0, flags, "max-nodes-total", 0),
                FlagRanges.atLeast(0, flags, "max-nodes-per-scaleup", 1000),
                flags.bool("enforce-node-group-min-size", false),
                flags.bool("force-ds", false));
        health = new HealthOptions(
                flags.duration("max-node-provision-time", 15 * Times.MINUTE),
                new Backoff(
                        flags.duration("initial-node-group-backoff-duration", 5 * Times.MINUTE),
                        flags.duration("max-node-group-backoff-duration", 30 * Times.MINUTE)),
                flags.duration("node-group-backoff-reset-timeout", 3 * Times.HOUR),
                FlagRanges.atLeast(0, flags, "ok-total-unready-count", 3),
                FlagRanges.notNegative(flags, "max-total-unready-percentage", 45),
                flags.bool("force-delete-unregistered-nodes", false));
        eligibility = new Eligibility(
                FlagRanges.notNegative(flags, "scale-down-utilization-threshold", 0.5),
                FlagRanges.notNegative(flags, "scale-down-gpu-utilization-threshold", 0.5),
                flags.bool("ignore-daemonsets-utilization", false),
                flags.bool("ignore-mirror-pods-utilization", false),
                flags.bool("scale-down-unready-enabled", true),
                flags.duration("unremovable-node-recheck-timeout", 5 * Times.MINUTE));
        skipNodesWith = new SkipNodesWith(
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
        deletion = new DeletionOptions(
                FlagRanges.atLeast(0, flags, "max-scale-down-parallelism", 10),
                FlagRanges.atLeast(0, flags, "max-drain-parallelism", 1),
                FlagRanges.atLeast(0, flags, "max-bulk-soft-taint-count", 10),
                flags.duration("node-delete-delay-after-taint", 5 * Times.SECOND),
                flags.bool("cordon-node-before-terminating", true),
                FlagRanges.atLeast(0, flags, "max-graceful-termination-sec", 600),
                flags.duration("max-pod-eviction-time", 2 * Times.MINUTE),
                flags.bool("daemonset-eviction-for-empty-nodes", false),
                flags.bool("daemonset-eviction-for-occupied-nodes", true));
        resourceLimiter = ResourceLimiter.of(flags);
        comparator = NodeGroupComparator.of(flags);
        taints = TaintConfig.of(flags);
    }
}

package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.Release;
import io.towtank.core.model.Times;
import io.towtank.core.schema.Types;
import java.util.List;

/** The flags that are modelled, with the defaults of a release. Durations are in nanoseconds. */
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
    final boolean frequentLoops;
    final int expendablePriorityCutoff;
    final String namespace;
    final String statusConfigMapName;
    final boolean writesStatus;
    final boolean recordsDuplicateEvents;
    final boolean scaleDownEnabled;
    final boolean ignoresSpreadFallback;
    final boolean setsProvisioningCondition;
    final boolean countsDevices;
    final ScaleUpOptions scaleUp;
    final HealthOptions health;
    final Eligibility eligibility;
    final SkipNodesWith skipNodesWith;
    final Delays delays;
    final DeletionOptions deletion;
    final ResourceLimiter resourceLimiter;
    final NodeGroupComparator comparator;
    final TaintConfig taints;

    Options(Flags flags, Release release, boolean ignoresSpreadFallback, boolean setsProvisioningCondition) {
        this.ignoresSpreadFallback = ignoresSpreadFallback;
        this.setsProvisioningCondition = setsProvisioningCondition;
        scanInterval = flags.period("scan-interval", 10 * Times.SECOND, "The time between two passes.");
        frequentLoops = flags.bool(
                "frequent-loops-enabled",
                release.has(Release.Feature.AUTOSCALER_FREQUENT_LOOPS),
                "Whether a new unschedulable pod, or a pass that scaled, starts the next pass at once. On from 1.35.");
        flags.get("estimator", Types.oneOf("binpacking"), "binpacking", "How it works out the nodes that pods need.")
                .or("", name -> name.oneOf("estimator", List.of("binpacking")));
        expendablePriorityCutoff = flags.integer(
                "expendable-pods-priority-cutoff",
                -10,
                "Pods below this priority cause no scale-up, and keep no node.");
        namespace = flags.string("namespace", "kube-system", "Where its ConfigMaps are.");
        statusConfigMapName = flags.string(
                "status-config-map-name", "cluster-autoscaler-status", "The name of its status ConfigMap.");
        writesStatus = flags.bool("write-status-configmap", true, "Whether it writes its status ConfigMap.");
        recordsDuplicateEvents = flags.bool(
                "record-duplicated-events",
                false,
                "Whether one reason may reach one object more than once in 5 minutes.");
        scaleDownEnabled = flags.bool("scale-down-enabled", true, "Whether it removes nodes.");
        countsDevices = flags.bool(
                "enable-dynamic-resource-allocation", true, "Whether it counts the devices of ResourceSlices.");
        scaleUp = new ScaleUpOptions(
                flags.duration("new-pod-scale-up-delay", 0, "Younger pods cause no scale-up."),
                flags.atLeast("max-nodes-total", 0, 0, "The most nodes in the cluster; 0 for no limit."),
                flags.atLeast("max-nodes-per-scaleup", 0, 1000, "The most nodes of one scale-up."),
                flags.bool(
                        "enforce-node-group-min-size", false, "Whether it grows a group that is below its `minSize`."),
                flags.bool("force-ds", false, "Whether a template node counts DaemonSet pods that its model lacks."));
        health = new HealthOptions(
                flags.duration(
                        "max-node-provision-time",
                        15 * Times.MINUTE,
                        "How long it waits for a node that it asked for."),
                new Backoff(
                        flags.duration(
                                "initial-node-group-backoff-duration",
                                5 * Times.MINUTE,
                                "How long a group is left alone after its first failure."),
                        flags.duration(
                                "max-node-group-backoff-duration",
                                30 * Times.MINUTE,
                                "The longest that a group is left alone after failures.")),
                flags.duration(
                        "node-group-backoff-reset-timeout",
                        3 * Times.HOUR,
                        "After this long without a failure, the back-off starts anew."),
                flags.atLeast("ok-total-unready-count", 0, 3, "This many nodes may be unready, whatever their share."),
                flags.decimal(
                        "max-total-unready-percentage",
                        45,
                        "It halts when a greater percentage of the nodes is unready."),
                flags.bool(
                        "force-delete-unregistered-nodes",
                        false,
                        "Whether it gives up nodes that never registered even below a group's `minSize`."));
        eligibility = new Eligibility(
                flags.decimal(
                        "scale-down-utilization-threshold",
                        0.5,
                        "A node may go when its pods request less than this share of it."),
                flags.decimal(
                        "scale-down-gpu-utilization-threshold",
                        0.5,
                        "The same for a node with GPUs, by its GPUs alone."),
                flags.bool("ignore-daemonsets-utilization", false, "Whether utilization leaves DaemonSet pods out."),
                flags.bool("ignore-mirror-pods-utilization", false, "Whether utilization leaves mirror pods out."),
                flags.bool("scale-down-unready-enabled", true, "Whether it removes unready nodes."),
                flags.duration(
                        "unremovable-node-recheck-timeout",
                        5 * Times.MINUTE,
                        "How long until it looks again at a node that could not go."));
        skipNodesWith = new SkipNodesWith(
                flags.bool(
                        "skip-nodes-with-system-pods",
                        true,
                        "Whether a pod of kube-system without a budget keeps its node."),
                flags.duration(
                        "blocking-system-pod-distruption-timeout",
                        Times.HOUR,
                        "At this age such a pod keeps its node no longer. The spelling is upstream's."),
                flags.bool("skip-nodes-with-local-storage", true, "Whether a pod with local storage keeps its node."),
                flags.bool(
                        "skip-nodes-with-custom-controller-pods",
                        true,
                        "Whether a pod of a custom controller keeps its node."),
                flags.atLeast(
                        "min-replica-count",
                        0,
                        0,
                        "A pod keeps its node if its ReplicaSet or ReplicationController has fewer replicas."));
        delays = new Delays(
                flags.duration(
                        "scale-down-unneeded-time",
                        10 * Times.MINUTE,
                        "How long a node must be unneeded before it goes."),
                flags.duration("scale-down-unready-time", 20 * Times.MINUTE, "The same for an unready node."),
                flags.duration(
                        "scale-down-delay-after-add",
                        10 * Times.MINUTE,
                        "No scale-down for this long after a scale-up."),
                flags.duration(
                        "scale-down-delay-after-delete", 0, "No scale-down for this long after a node's deletion."),
                flags.duration(
                        "scale-down-delay-after-failure",
                        3 * Times.MINUTE,
                        "No scale-down for this long after one that failed."),
                flags.bool(
                        "scale-down-delay-type-local",
                        false,
                        "Whether those three delays hold for each group by itself."));
        deletion = new DeletionOptions(
                flags.atLeast("max-scale-down-parallelism", 0, 10, "The most nodes that go at once."),
                flags.atLeast("max-drain-parallelism", 0, 1, "The most nodes that are drained at once."),
                flags.atLeast(
                        "max-bulk-soft-taint-count",
                        0,
                        10,
                        "The most nodes that gain or lose the soft taint in one pass; 0 turns it off."),
                flags.duration(
                        "node-delete-delay-after-taint",
                        5 * Times.SECOND,
                        "The wait between tainting a node and emptying it."),
                flags.bool(
                        "cordon-node-before-terminating",
                        release.has(Release.Feature.AUTOSCALER_CORDONS),
                        "Whether it cordons a node that goes. Off in 1.33."),
                flags.atLeast(
                        "max-graceful-termination-sec", 0, 600, "The most seconds that an evicted pod has to stop."),
                flags.duration("max-pod-eviction-time", 2 * Times.MINUTE, "How long it tries to evict a pod."),
                flags.bool(
                        "daemonset-eviction-for-empty-nodes",
                        false,
                        "Whether it evicts the DaemonSet pods of an empty node."),
                flags.bool(
                        "daemonset-eviction-for-occupied-nodes",
                        true,
                        "Whether it evicts the DaemonSet pods of a node that it drains."));
        resourceLimiter = ResourceLimiter.of(flags);
        comparator = NodeGroupComparator.of(flags);
        taints = TaintConfig.of(flags);
    }
}

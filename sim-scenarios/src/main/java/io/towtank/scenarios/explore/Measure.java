package io.towtank.scenarios.explore;

/** What a {@link Comparison} takes from each run. Times are seconds, and shares run from 0 to 1. */
public enum Measure {
    /** The median of the pods' time in the phase Pending. A wait that is cut short counts up to its end. */
    PENDING_MEDIAN("pendingMedian", "Pending, median", Unit.SECONDS),
    /** The 99th percentile of the same, by nearest rank. */
    PENDING_P99("pendingP99", "Pending, 99th percentile", Unit.SECONDS),
    /** The lowest share of its replicas that any Deployment or StatefulSet had serving, except during start-up or a scale-up. */
    LOWEST_AVAILABILITY("lowestAvailability", "Lowest availability", Unit.SHARE),
    /** The most downtime of any workload or Service. A long-running workload that never served counts the whole run. */
    DOWNTIME("downtime", "Downtime", Unit.SECONDS),
    /** The share of all {@code totalCpu} that no pod got to serve. */
    UNSERVED_CPU("unservedCpu", "Unserved load", Unit.SHARE),
    /** Pods that were evicted or preempted by anyone, which is those that became a {@code DisruptionTarget}. */
    EVICTIONS("evictions", "Evictions", Unit.NUMBER),
    /** How often a Ready node ceased to be. */
    NODE_FAILURES("nodeFailures", "Node failures", Unit.NUMBER),
    /** The share of the Ready nodes' allocatable CPU that their pods request, averaged over time. */
    CPU_UTILIZATION("cpuUtilization", "CPU requested", Unit.SHARE),
    /** The standard deviation of that share among the Ready nodes, averaged over time. */
    CPU_IMBALANCE("cpuImbalance", "CPU imbalance", Unit.SHARE),
    /** As {@link #CPU_UTILIZATION}, of memory. */
    MEMORY_UTILIZATION("memoryUtilization", "Memory requested", Unit.SHARE),
    /** As {@link #CPU_IMBALANCE}, of memory. */
    MEMORY_IMBALANCE("memoryImbalance", "Memory imbalance", Unit.SHARE),
    /** As {@link #CPU_UTILIZATION}, of GPUs. With several makes, it is that of the fullest. */
    GPU_UTILIZATION("gpuUtilization", "GPUs requested", Unit.SHARE),
    /** The same, of the fullest of the other extended resources. */
    EXTENDED_UTILIZATION("extendedUtilization", "Extended resources requested", Unit.SHARE),
    /** The share of the devices in ResourceSlices that claims hold, averaged over time. */
    DEVICE_UTILIZATION("deviceUtilization", "Devices allocated", Unit.SHARE),
    /** The billed hours of the node groups, plus the hours for which other nodes existed. */
    NODE_HOURS("nodeHours", "Node-hours", Unit.NUMBER),
    /** The node groups' hours at their prices. */
    COST("cost", "Cost", Unit.NUMBER),
    /** The virtual time that the run took, over which the sums above are taken. */
    DURATION("duration", "Simulated time", Unit.SECONDS),
    /** How many expectations and invariants failed. */
    FAILED_CHECKS("failedChecks", "Failed checks", Unit.NUMBER),
    /** 1 if any check failed, and else 0. */
    FAILED_RUNS("failedRuns", "Failed runs", Unit.SHARE);

    final String key;
    final String label;
    final Unit unit;

    Measure(String key, String label, Unit unit) {
        this.key = key;
        this.label = label;
        this.unit = unit;
    }

    /** Whether it is of hardware that most clusters lack, so that a table leaves it out if it has no value. */
    boolean isOptional() {
        return this == GPU_UTILIZATION || this == EXTENDED_UTILIZATION || this == DEVICE_UTILIZATION;
    }
}

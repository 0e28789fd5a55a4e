package io.towtank.scenarios.report;

import java.util.Locale;

/** What is measured through time, for each node and for the cluster. CPU is in millicores, memory in bytes. */
enum Gauge {
    NODES,
    NODES_READY,
    PODS_READY,
    PODS_PENDING,
    PODS_FAILED,
    CPU_ALLOCATABLE,
    CPU_REQUESTED,
    CPU_USED,
    MEMORY_ALLOCATABLE,
    MEMORY_REQUESTED,
    MEMORY_USED;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package io.towtank.scenarios.report;

import java.util.List;

/**
 * What is measured through time, for each node and for the cluster. CPU is in millicores, memory in bytes.
 *
 * @param rank its place in the output; those of extended resources and devices come last, by label
 */
record Gauge(int rank, String label) implements Comparable<Gauge> {
    static final Gauge NODES = new Gauge(0, "nodes");
    static final Gauge NODES_READY = new Gauge(1, "nodes_ready");
    static final Gauge PODS_READY = new Gauge(2, "pods_ready");
    static final Gauge PODS_PENDING = new Gauge(3, "pods_pending");
    static final Gauge PODS_FAILED = new Gauge(4, "pods_failed");
    static final Gauge CPU_ALLOCATABLE = new Gauge(5, "cpu_allocatable");
    static final Gauge CPU_REQUESTED = new Gauge(6, "cpu_requested");
    static final Gauge CPU_USED = new Gauge(7, "cpu_used");
    static final Gauge MEMORY_ALLOCATABLE = new Gauge(8, "memory_allocatable");
    static final Gauge MEMORY_REQUESTED = new Gauge(9, "memory_requested");
    static final Gauge MEMORY_USED = new Gauge(10, "memory_used");

    /** What all active pods request, with a node or without. Only the cluster has these two. */
    static final Gauge CPU_WANTED = new Gauge(11, "cpu_wanted");

    static final Gauge MEMORY_WANTED = new Gauge(12, "memory_wanted");

    /** Those that every run has. */
    static final List<Gauge> STANDARD = List.of(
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
            MEMORY_USED);

    /** Of an extended resource, or of the devices of a driver. */
    static Gauge allocatable(String name) {
        return new Gauge(MEMORY_WANTED.rank + 1, name + "_allocatable");
    }

    static Gauge requested(String name) {
        return new Gauge(MEMORY_WANTED.rank + 1, name + "_requested");
    }

    @Override
    public int compareTo(Gauge other) {
        return rank != other.rank ? Integer.compare(rank, other.rank) : label.compareTo(other.label);
    }
}

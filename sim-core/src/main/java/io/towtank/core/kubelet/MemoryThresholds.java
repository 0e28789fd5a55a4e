package io.towtank.core.kubelet;

import io.towtank.core.model.Node;

/** The amounts of memory in use beyond which a node's thresholds are met, and at which it hangs. */
final class MemoryThresholds {
    static final int HARD = 1;
    static final int SOFT = 2;
    /** The hard threshold again, held against what the reservations leave to pods. */
    static final int ALLOCATABLE = 4;

    final long hang;
    private final KubeletConfig config;
    private final long nominal;
    private final long capacity;
    private final long forPods;
    private final long hard;
    private final long soft;

    MemoryThresholds(KubeletConfig config, Node node) {
        this.config = config;
        long allocatable = node.allocatable().memory();
        nominal = Math.max(node.capacity().memory(), allocatable);
        // A node that lists no memory has no threshold.
        hard = nominal == 0 ? 0 : config.hardMemory.of(nominal);
        soft = nominal == 0 ? 0 : config.softMemory.of(nominal);
        // A given allocatable has the hard threshold taken out already, even if it equals the capacity.
        capacity = Math.max(nominal, allocatable + hard);
        forPods = config.enforcesAllocatable ? allocatable + hard : capacity;
        hang = config.hangAt == null || nominal == 0 ? Long.MAX_VALUE : config.hangAt.of(nominal);
    }

    /** Up to this usage nothing happens. */
    long safe() {
        long level = hard > 0 ? Math.min(hang - 1, forPods - hard) : hang - 1;
        return soft > 0 ? Math.min(level, capacity - soft) : level;
    }

    /** The thresholds that are met. Those that have caused an eviction stay met until the minimum is reclaimed. */
    int met(long usage, int reclaiming) {
        long extra = reclaiming == 0 ? 0 : config.minimumReclaim.of(nominal);
        int met = 0;
        for (int signal = HARD; signal <= ALLOCATABLE; signal *= 2) {
            long threshold = signal == SOFT ? soft : hard;
            if (threshold > 0 && available(signal, usage) < threshold + ((reclaiming & signal) == 0 ? 0 : extra)) {
                met |= signal;
            }
        }
        return met;
    }

    long available(int signal, long usage) {
        return Math.max(0, (signal == ALLOCATABLE ? forPods : capacity) - usage);
    }

    String threshold(int signal) {
        return (signal == SOFT ? config.softMemory : config.hardMemory).text(nominal);
    }

    /** Whether the pods use more than there is. */
    boolean isOverrun(long usage) {
        return usage > capacity;
    }
}

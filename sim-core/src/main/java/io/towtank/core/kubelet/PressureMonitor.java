package io.towtank.core.kubelet;

import io.towtank.core.kubelet.EvictionThresholds.Signal;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/** Holds a node's memory, or its disk, against the eviction thresholds, and keeps the pressure condition. */
final class PressureMonitor {
    static final long TICK = 10 * Times.SECOND;

    final String resource;
    private final Kubelet kubelet;
    private final long[] metSince = new long[Integer.SIZE];
    private int met;
    private int reclaiming;
    private long lastMet = Times.NEVER;
    private boolean pressure;

    PressureMonitor(Kubelet kubelet, String resource) {
        this.kubelet = kubelet;
        this.resource = resource;
    }

    EvictionThresholds thresholds() {
        return isMemory()
                ? EvictionThresholds.ofMemory(kubelet.config(), kubelet.node())
                : EvictionThresholds.ofDisk(kubelet.config(), kubelet.node());
    }

    Forecast usage() {
        return NodeUsage.forecast(kubelet.workers(), resource);
    }

    /** The first moment at which other thresholds are met than at the last look. */
    long nextCrossing(long now) {
        EvictionThresholds thresholds = thresholds();
        return usage().firstMoment(now, used -> thresholds.met(used, reclaiming) != met);
    }

    /** When the condition ends, or a threshold that is met calls for an eviction. */
    long nextDeadline(boolean hasVictim) {
        if (met == 0) {
            return pressure ? lastMet + kubelet.config().pressureTransition : Times.FOREVER;
        }
        EvictionThresholds thresholds = thresholds();
        long due = Times.FOREVER;
        for (int i = 0; i < thresholds.signals.size() && hasVictim; i++) {
            if ((met >> i & 1) != 0) {
                due = Math.min(
                        due, metSince[i] + thresholds.signals.get(i).rule().grace());
            }
        }
        return due;
    }

    /** Updates the node's condition, and returns the threshold that calls for an eviction, if any does. */
    @Nullable
    Signal look(long now) {
        EvictionThresholds thresholds = thresholds();
        int before = met;
        met = thresholds.met(usage().at(now), reclaiming);
        if (met != 0) {
            kubelet.context().setCause(kubelet.usage().filledBy(kubelet.workers(), resource));
        }
        // The skipped ticks would have observed the same as the last one.
        lastMet = met != 0 ? now : before != 0 ? Math.max(lastMet, now - TICK) : lastMet;
        if (pressure != (met != 0 || (pressure && now - lastMet < kubelet.config().pressureTransition))) {
            pressure = !pressure;
            kubelet.machine().setPressure(isMemory() ? NodeStatus.MEMORY_PRESSURE : NodeStatus.DISK_PRESSURE, pressure);
        }
        reclaiming = 0;
        for (int i = 0; i < thresholds.signals.size(); i++) {
            metSince[i] = (before >> i & 1) == 0 ? now : metSince[i];
            if (now - metSince[i] >= thresholds.signals.get(i).rule().grace()) {
                reclaiming |= met & (1 << i);
            }
        }
        return reclaiming == 0 ? null : thresholds.signals.get(Integer.numberOfTrailingZeros(reclaiming));
    }

    private boolean isMemory() {
        return resource.equals(Resources.MEMORY);
    }
}

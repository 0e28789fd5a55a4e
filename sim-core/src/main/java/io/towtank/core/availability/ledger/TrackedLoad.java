package io.towtank.core.availability.ledger;

import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.Counts;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/**
 * Integrates a load, and the part of it that no container got to serve, over time. Like downtime, it counts from the
 * moment when a pod first served.
 */
final class TrackedLoad {
    /** In millicores times nanoseconds. */
    private record Sums(double asked, double unserved) {}

    private final CpuLoad load;
    private final EventLoop loop;
    private final Map<Long, Integer> containersByCapacity = new TreeMap<>();
    private int containers;
    private boolean hasServed;
    private boolean superseded;
    private long since;
    private Sums sums = new Sums(0, 0);

    TrackedLoad(CpuLoad load, EventLoop loop) {
        this.load = load;
        this.loop = loop;
        this.since = loop.now();
    }

    static double unservedShare(Collection<TrackedLoad> loads) {
        double asked = 0;
        double unserved = 0;
        for (TrackedLoad load : loads) {
            Sums sums = load.upToNow();
            asked += sums.asked();
            unserved += sums.unserved() + load.load.lostToContention();
        }
        return asked == 0 ? 0 : Math.min(1, unserved / asked);
    }

    void addServing(long capacity, int more) {
        advance();
        sums = hasServed ? sums : new Sums(0, 0);
        hasServed = true;
        containers += more;
        Counts.add(containersByCapacity, capacity, more);
    }

    /** A load counts as zero once a later behaviour has replaced it for all its pods. */
    void setSuperseded(boolean value) {
        if (superseded != value) {
            advance();
            superseded = value;
        }
    }

    private void advance() {
        sums = upToNow();
        since = loop.now();
    }

    private Sums upToNow() {
        double asked = sums.asked();
        double unserved = sums.unserved();
        long from = since;
        while (from < loop.now() && !superseded) {
            long to = Math.min(loop.now(), load.linearUntil(from));
            double first = (double) load.totalAt(from);
            double last = (double) load.totalAt(to - 1);
            asked += (first + last) / 2 * (double) (to - from);
            unserved += meanUnserved(first, last) * (double) (to - from);
            from = to;
        }
        return new Sums(asked, unserved);
    }

    /** The containers share the load evenly, so the excess of one that is at its limit goes unserved. */
    private double meanUnserved(double first, double last) {
        if (containers == 0) {
            return (first + last) / 2;
        }
        double sum = 0;
        for (Map.Entry<Long, Integer> alike : containersByCapacity.entrySet()) {
            double capacity = alike.getKey().doubleValue();
            sum += alike.getValue() * meanAboveZero(first / containers - capacity, last / containers - capacity);
        }
        return sum;
    }

    /** The mean of the positive part of a straight line with those ends. */
    private static double meanAboveZero(double first, double last) {
        double high = Math.max(first, last);
        double low = Math.min(first, last);
        return high <= 0 ? 0 : low >= 0 ? (high + low) / 2 : high * high / (high - low) / 2;
    }
}

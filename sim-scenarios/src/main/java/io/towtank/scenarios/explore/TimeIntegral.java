package io.towtank.scenarios.explore;

/** Integrates a step function over virtual time. Time during which its level is NaN does not count. */
final class TimeIntegral {
    private double level;
    private long since = Long.MIN_VALUE;
    private double total;
    private long span;

    double level() {
        return level;
    }

    void set(long time, double value) {
        if (since != Long.MIN_VALUE && !Double.isNaN(level)) {
            total += level * (time - since);
            span += time - since;
        }
        since = time;
        level = value;
    }

    /** The level times nanoseconds. */
    double total(long end) {
        set(end, level);
        return total;
    }

    /** For a run that took no time, the level itself; and NaN if there never was one. */
    double average(long end) {
        if (since == Long.MIN_VALUE) {
            return Double.NaN;
        }
        double sum = total(end);
        return span == 0 ? level : sum / span;
    }
}

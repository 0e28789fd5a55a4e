package io.towtank.core.engine;

import java.time.Duration;

/**
 * A span of time that is drawn evenly from between two bounds, both included.
 *
 * @param min the least, in nanoseconds
 * @param max the most, in nanoseconds
 */
public record Range(long min, long max) {
    /** No time at all. */
    public static final Range ZERO = new Range(0, 0);

    /** Throws {@code IllegalArgumentException} if a bound is negative, or the least is above the most. */
    public Range {
        if (min < 0 || max < min) {
            throw new IllegalArgumentException("not a range of times: " + min + ".." + max + " ns");
        }
    }

    /** A range of one value. */
    public static Range of(Duration exactly) {
        return of(exactly, exactly);
    }

    /** From the least to the most. */
    public static Range of(Duration min, Duration max) {
        return new Range(min.toNanos(), max.toNanos());
    }

    /** From the least to the most, in milliseconds. */
    public static Range ofMillis(long min, long max) {
        return of(Duration.ofMillis(min), Duration.ofMillis(max));
    }

    /** Nanoseconds from this range. A range of one value takes nothing from the stream. */
    public long draw(Rng random) {
        return min == max ? min : min + random.nextLong(max - min + 1);
    }
}

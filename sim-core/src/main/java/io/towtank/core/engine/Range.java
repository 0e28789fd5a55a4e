package io.towtank.core.engine;

import java.time.Duration;

/**
 * A span of time that is drawn evenly from between two bounds, both included.
 *
 * @param min the least, in nanoseconds
 * @param max the most, in nanoseconds
 */
public record Range(long min, long max) {
    public static final Range ZERO = new Range(0, 0);

    /** Throws {@code IllegalArgumentException} if a bound is negative, or the least is above the most. */
    public Range {
        if (min < 0 || max < min) {
            throw new IllegalArgumentException("not a range of times: " + min + ".." + max + " ns");
        }
    }

    public static Range of(Duration exactly) {
        return of(exactly, exactly);
    }

    public static Range of(Duration min, Duration max) {
        return new Range(min.toNanos(), max.toNanos());
    }

    public static Range ofMillis(long min, long max) {
        return of(Duration.ofMillis(min), Duration.ofMillis(max));
    }

    /** Draws nanoseconds. A range of one value consumes no random number. */
    public long draw(Rng random) {
        return min == max ? min : min + random.nextLong(max - min + 1);
    }
}

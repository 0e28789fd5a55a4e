package io.towtank.core.actor;

/**
 * A delay that doubles with each failure.
 *
 * @param initial the delay after the first failure, in nanoseconds
 * @param max the most that it grows to, in nanoseconds
 */
public record Backoff(long initial, long max) {
    /** The delay after that many failures in a row; 0 after none. */
    public long after(int failures) {
        if (failures <= 0 || initial == 0) {
            return 0;
        }
        return failures >= Long.numberOfLeadingZeros(initial) ? max : Math.min(max, initial << (failures - 1));
    }
}

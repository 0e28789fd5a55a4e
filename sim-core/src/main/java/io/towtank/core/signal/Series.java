package io.towtank.core.signal;

/** A value over time within one run. Values are in thousandths, and times are nanoseconds since the epoch. */
public interface Series {
    /** Names it in explanations, as in "the signal queue_length". */
    String description();

    long millisAt(long time);

    long peak();

    /** Until when the value stays as it is at that time: that time on a slope, and at most {@code Times.FOREVER}. */
    long steadyUntil(long time);

    /** The next time at which it may peak, or {@code Times.FOREVER} once a run since the origin has seen all its values. */
    long nextPoint(long origin, long time);

    boolean repeats();
}

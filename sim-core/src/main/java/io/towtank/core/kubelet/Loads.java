package io.towtank.core.kubelet;

/** A service for the total loads that behaviours put on pods. Times are nanoseconds since the epoch. */
public interface Loads {
    /** Whether a total follows a curve. */
    boolean vary();

    /** How many of the behaviours so far declare usage. */
    int declarations();

    /** The sum of the curves at this moment, each as a share of its own peak. */
    double level();

    /** The time of the next point of any curve, or {@code Long.MAX_VALUE}. */
    long nextPoint();

    /** Keeps each total at its present value. */
    void hold();
}

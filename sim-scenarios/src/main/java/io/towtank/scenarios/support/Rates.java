package io.towtank.scenarios.support;

public final class Rates {
    private static final double SECONDS_PER_HOUR = 3600;

    private Rates() {}

    /** A sum over some seconds, by the hour. It is rounded, so that the noise of sums cannot order equal rates. */
    public static double perHour(double sum, double seconds) {
        return seconds == 0 ? 0 : Math.rint(sum * SECONDS_PER_HOUR / seconds * 1e4) / 1e4;
    }
}

package io.towtank.scenarios.explore;

import java.util.Optional;

/** A running mean and variance, by Welford's method. */
final class RunningMean {
    /** The 97.5th percentile of Student's t, for 1 to 10 degrees of freedom. */
    private static final double[] T_95 = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228};

    private long count;
    private double mean;
    private double squares;

    /** NaN stands for a run in which there was nothing to measure, and is left out. */
    void add(double value) {
        if (!Double.isNaN(value)) {
            double step = value - mean;
            mean += step / ++count;
            squares += step * (value - mean);
        }
    }

    Optional<Estimate> estimate() {
        if (count == 0) {
            return Optional.empty();
        }
        long degrees = count - 1;
        double half = degrees == 0 ? Double.POSITIVE_INFINITY : t(degrees) * Math.sqrt(squares / degrees / count);
        return Optional.of(Estimate.around(mean, mean, half));
    }

    /** Beyond the table, Fisher's expansion is right to three places. */
    private static double t(long degrees) {
        return degrees <= T_95.length
                ? T_95[(int) degrees - 1]
                : Estimate.Z_95 + (2.3723 + (2.8225 + 2.5558 / degrees) / degrees) / degrees;
    }
}

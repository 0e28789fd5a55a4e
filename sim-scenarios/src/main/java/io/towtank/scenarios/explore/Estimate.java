package io.towtank.scenarios.explore;

/**
 * A mean or a share over seeds, with its 95% confidence interval. The interval covers the chance of the seeds, and not
 * the errors of the model. Where one run gives none, its ends are infinite, or the measure's own bounds.
 */
public record Estimate(double value, double low, double high) {
    static final double Z_95 = 1.959964;

    /** Wilson's interval, which stays valid at and near 0 and 1. */
    static Estimate ofShare(long hits, long runs) {
        double squared = Z_95 * Z_95;
        double centre = (hits + squared / 2) / (runs + squared);
        double half = Z_95 * Math.sqrt((double) hits * (runs - hits) / runs + squared / 4) / (runs + squared);
        return around((double) hits / runs, centre, half).within(0, 1);
    }

    static Estimate around(double value, double centre, double half) {
        return new Estimate(rounded(value), rounded(centre - half), rounded(centre + half));
    }

    /** To nine places, which hides the noise of sums; adding zero turns -0.0 into 0.0. */
    static double rounded(double value) {
        return Math.rint(value * 1e9) / 1e9 + 0.0;
    }

    Estimate within(double least, double most) {
        return new Estimate(value, Math.max(low, least), Math.min(high, most));
    }

    /** Of a difference: whether it is too large to be put down to the chance of the seeds. */
    public boolean excludesZero() {
        return low > 0 || high < 0;
    }
}

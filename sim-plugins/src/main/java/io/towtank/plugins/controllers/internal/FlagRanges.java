package io.towtank.plugins.controllers.internal;

import io.towtank.core.internal.control.Flags;
import io.towtank.core.model.Times;

/** Reads flags whose value would hang or derail a controller if it were out of range. */
public final class FlagRanges {
    private FlagRanges() {}

    /** The period of a pass, in nanoseconds. */
    public static long period(Flags flags, String name, long otherwise) {
        long period = flags.duration(name, otherwise);
        if (period < Times.MILLISECOND) {
            throw flags.get(name).error("must be at least 1ms");
        }
        return period;
    }

    public static double notNegative(Flags flags, String name, double otherwise) {
        double value = flags.decimal(name, otherwise);
        if (value < 0) {
            throw flags.get(name).error("must not be negative");
        }
        return value;
    }
}

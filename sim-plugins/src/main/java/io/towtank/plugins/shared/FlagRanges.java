package io.towtank.plugins.shared;

import io.towtank.core.actor.Flags;
import io.towtank.core.model.Times;

/** Reads flags whose value would hang or derail a component if it were out of range. */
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

    public static int atLeast(int least, Flags flags, String name, int otherwise) {
        int value = flags.integer(name, otherwise);
        if (value < least) {
            throw flags.get(name).error(least == 0 ? "must not be negative" : "must be at least " + least);
        }
        return value;
    }

    /** From 1 to the most. */
    public static int upTo(int most, Flags flags, String name, int otherwise) {
        int value = flags.integer(name, otherwise);
        if (value < 1 || value > most) {
            throw flags.get(name).error("must be between 1 and " + most);
        }
        return value;
    }
}

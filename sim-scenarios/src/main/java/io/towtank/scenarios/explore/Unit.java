package io.towtank.scenarios.explore;

import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** How a figure is written for people: to three digits, or as a whole number if it has more. */
enum Unit {
    SECONDS,
    /** From 0 to 1. */
    SHARE,
    NUMBER;

    String format(double value) {
        if (value < 0) {
            return "-" + format(-value);
        }
        return switch (this) {
            case SECONDS -> value < 60 ? digits(value) + "s" : Durations.format(Times.seconds(Math.round(value)));
            case SHARE -> (value < 1 && value > 0.999 ? ">99.9" : digits(100 * value)) + "%";
            case NUMBER -> digits(value);
        };
    }

    private static String digits(double value) {
        BigDecimal exact = BigDecimal.valueOf(value);
        return (value < 100 ? exact.round(new MathContext(3)) : exact.setScale(0, RoundingMode.HALF_UP))
                .stripTrailingZeros()
                .toPlainString();
    }
}

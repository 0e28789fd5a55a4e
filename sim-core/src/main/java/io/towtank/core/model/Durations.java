package io.towtank.core.model;

import io.towtank.core.engine.Range;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spans of time in Go's notation, such as {@code 1m30s}, as nanoseconds. */
public final class Durations {
    private static final Pattern PART =
            Pattern.compile("(\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})(ns|us|µs|μs|ms|s|m|h|d)");
    private static final BigDecimal LONGEST = BigDecimal.valueOf(Times.seconds(Long.MAX_VALUE));

    private Durations() {}

    /** Reads a span that is not negative. Beyond Go's units it takes {@code d}, for 24 hours. */
    public static long parse(String text) {
        if (text.equals("0")) {
            return 0;
        }
        BigDecimal total = BigDecimal.ZERO;
        Matcher part = PART.matcher(text);
        int end = 0;
        do {
            if (!part.region(end, text.length()).lookingAt()) {
                throw new BadInputException("\"" + text + "\" is not a duration such as 500ms, 30s, 5m or 1h30m");
            }
            total = total.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit(part.group(2)))));
            end = part.end();
        } while (end < text.length());
        if (total.compareTo(LONGEST) > 0) {
            throw new BadInputException("\"" + text + "\" is longer than the limit of 50 years");
        }
        return total.longValue();
    }

    /** Reads one span, or two as in {@code 1s..3s}. */
    public static Range parseRange(String text) {
        int dots = text.indexOf("..");
        long min = parse((dots < 0 ? text : text.substring(0, dots)).strip());
        long max = dots < 0 ? min : parse(text.substring(dots + 2).strip());
        if (max < min) {
            throw new BadInputException("the range \"" + text + "\" ends before it starts");
        }
        return new Range(min, max);
    }

    /** Writes a span as Go does: {@code 1m20s}, {@code 5m0s}, {@code 1.5s}, {@code 20ms}. */
    public static String format(long span) {
        if (span <= 0) {
            return span == 0 ? "0s" : "-" + format(-Math.max(span, -Long.MAX_VALUE));
        }
        if (span < Times.SECOND) {
            return span < 1000
                    ? span + "ns"
                    : span < Times.MILLISECOND ? decimal(span, 3) + "µs" : decimal(span, 6) + "ms";
        }
        return (span >= Times.HOUR ? span / Times.HOUR + "h" : "")
                + (span >= Times.MINUTE ? span % Times.HOUR / Times.MINUTE + "m" : "")
                + decimal(span % Times.MINUTE, 9)
                + "s";
    }

    public static String format(Range range) {
        return range.min() == range.max() ? format(range.min()) : format(range.min()) + ".." + format(range.max());
    }

    private static String decimal(long value, int places) {
        return BigDecimal.valueOf(value, places).stripTrailingZeros().toPlainString();
    }

    private static long unit(String name) {
        return switch (name) {
            case "ns" -> 1;
            case "ms" -> Times.MILLISECOND;
            case "s" -> Times.SECOND;
            case "m" -> Times.MINUTE;
            case "h" -> Times.HOUR;
            case "d" -> Times.DAY;
            default -> 1000;
        };
    }
}

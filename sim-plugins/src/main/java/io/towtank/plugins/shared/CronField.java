package io.towtank.plugins.shared;

import io.towtank.core.model.BadInputException;
import java.util.List;
import java.util.Locale;

/** One of a cron expression's five fields: a list of values, ranges and stars, each with an optional step. */
enum CronField {
    MINUTE(0, 59, ""),
    HOUR(0, 23, ""),
    DAY(1, 31, ""),
    MONTH(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    WEEKDAY(0, 6, "sun mon tue wed thu fri sat");

    /** Set beside the values when the field has a star without a step. */
    static final long STAR = 1L << 63;

    private final int min;
    private final int max;
    private final String names;

    CronField(int min, int max, String names) {
        this.min = min;
        this.max = max;
        this.names = names;
    }

    /** Bit {@code n} is set if the field allows {@code n}. */
    long parse(String text) {
        long bits = 0;
        for (String range : text.split(",", -1)) {
            bits |= range.isEmpty() ? 0 : range(range);
        }
        return bits;
    }

    private long range(String text) {
        String[] parts = text.split("/", -1);
        String[] ends = parts[0].split("-", -1);
        if (parts.length > 2 || ends.length > 2) {
            throw bad(text);
        }
        boolean star = ends[0].equals("*") || ends[0].equals("?");
        int step = parts.length == 2 ? number(parts[1], text) : 1;
        int first = star ? min : value(ends[0], text);
        int last = parts.length == 2 || star ? max : first;
        if (ends.length == 2 && !star) {
            last = value(ends[1], text);
        }
        if (first < min || last > max || first > last || step == 0) {
            throw bad(text);
        }
        long bits = star && step == 1 ? STAR : 0;
        for (int value = first; value <= last; value += step) {
            bits |= 1L << value;
        }
        return bits;
    }

    private int value(String word, String range) {
        int named = word.isEmpty() ? -1 : List.of(names.split(" ", -1)).indexOf(word.toLowerCase(Locale.ROOT));
        return named >= 0 ? min + named : number(word, range);
    }

    private int number(String word, String range) {
        if (!word.matches("\\+?[0-9]{1,9}")) {
            throw bad(range);
        }
        return Integer.parseInt(word);
    }

    private BadInputException bad(String range) {
        return new BadInputException("\"" + range + "\" is not a value, range or step for the "
                + name().toLowerCase(Locale.ROOT) + ", from " + min + " to " + max);
    }
}

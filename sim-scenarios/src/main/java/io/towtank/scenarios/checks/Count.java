package io.towtank.scenarios.checks;

import io.towtank.core.manifest.Input;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;

/** How many are allowed, both bounds included. */
record Count(long min, long max) {
    private static final Form BOUNDS = Form.EMPTY
            .field("min", Types.COUNT, "The fewest.")
            .field("max", Types.COUNT, "The most.")
            .atLeastOne("min", "max");

    static final Form FIELD = Form.EMPTY.required(
            "count",
            Types.COUNT.or(BOUNDS).named("count"),
            "How many: a number, or `{min, max}` with either left out.");

    static Count read(Input count) {
        if (!count.isObject()) {
            int exactly = count.integer(0, Integer.MAX_VALUE);
            return new Count(exactly, exactly);
        }
        if (BOUNDS.check(count).fields().isEmpty()) {
            throw count.error("needs min, max or both");
        }
        int min = count.get("min").or(0, bound -> bound.integer(0, Integer.MAX_VALUE));
        long max = count.get("max").or(Long.MAX_VALUE, bound -> (long) bound.integer(0, Integer.MAX_VALUE));
        if (max < min) {
            throw count.get("max").error(max + " is below the min, " + min);
        }
        return new Count(min, max);
    }

    boolean isUpperBound() {
        return min == 0;
    }

    boolean allows(long found) {
        return min <= found && found <= max;
    }

    long excess(long found) {
        return Math.max(0, Math.max(min - found, found - max));
    }

    /** As in {@code at least 2 pods}. */
    String of(String noun) {
        if (max == 0) {
            return "no " + noun + "s";
        }
        if (max == Long.MAX_VALUE) {
            return "at least " + counted(min, noun);
        }
        return (min == max ? "" : min == 0 ? "at most " : min + " to ") + counted(max, noun);
    }

    private static String counted(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}

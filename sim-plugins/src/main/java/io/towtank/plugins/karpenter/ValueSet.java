package io.towtank.plugins.karpenter;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The values that one label may have: a set, or the complement of one within two bounds. The empty set means that the
 * label does not exist.
 *
 * @param values sorted, and each once
 * @param minValues how many different values the instance types of a claim must offer; 0 for no such rule
 */
record ValueSet(boolean complement, List<String> values, long above, long below, int minValues) {
    static final ValueSet ANY = new ValueSet(true, List.of(), Long.MIN_VALUE, Long.MAX_VALUE, 0);
    static final ValueSet NONE = in(List.of());

    private static final int VALUES_SHOWN = 5;

    static ValueSet in(Collection<String> values) {
        return new ValueSet(false, sorted(values), Long.MIN_VALUE, Long.MAX_VALUE, 0);
    }

    static ValueSet of(String operator, List<String> values) {
        return switch (operator) {
            case "In" -> in(values);
            case "NotIn" -> new ValueSet(true, sorted(values), Long.MIN_VALUE, Long.MAX_VALUE, 0);
            case "Exists" -> ANY;
            case "DoesNotExist" -> NONE;
            case "Gt" -> between(bound(values), Long.MAX_VALUE);
            case "Gte" -> between(bound(values) - 1, Long.MAX_VALUE);
            case "Lt" -> between(Long.MIN_VALUE, bound(values));
            case "Lte" -> between(Long.MIN_VALUE, bound(values) + 1);
            default ->
                throw new BadInputException(Words.unknown(
                                "operator",
                                operator,
                                List.of("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Gte", "Lte")))
                        .under("operator");
        };
    }

    private static ValueSet between(long above, long below) {
        return new ValueSet(true, List.of(), above, below, 0);
    }

    private static long bound(List<String> values) {
        Long number = values.size() == 1 ? number(values.get(0)) : null;
        if (number == null) {
            throw new BadInputException("must be a single whole number").under("values");
        }
        return number;
    }

    private static @Nullable Long number(String text) {
        try {
            return Long.parseLong(text);
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    private static List<String> sorted(Collection<String> values) {
        return List.copyOf(values.size() < 2 ? values : new TreeSet<>(values));
    }

    ValueSet withMinValues(int count) {
        return new ValueSet(complement, values, above, below, count);
    }

    boolean has(String value) {
        if ((Collections.binarySearch(values, value) >= 0) == complement) {
            return false;
        }
        if (above == Long.MIN_VALUE && below == Long.MAX_VALUE) {
            return true;
        }
        Long number = number(value);
        return number != null && above < number && number < below;
    }

    /** Whether a label with that value, or for {@code null} its absence, is allowed. */
    boolean accepts(@Nullable String value) {
        return value == null ? allowsAbsence() : has(value);
    }

    /** Whether it amounts to {@code NotIn} or {@code DoesNotExist}. */
    boolean allowsAbsence() {
        return complement != values.isEmpty();
    }

    boolean isEmpty() {
        return !complement && values.isEmpty();
    }

    /** Whether some node could meet both. */
    boolean overlaps(ValueSet other) {
        return !and(other).isEmpty() || (allowsAbsence() && other.allowsAbsence());
    }

    ValueSet and(ValueSet other) {
        int least = Math.max(minValues, other.minValues);
        if (!complement) {
            List<String> kept = new ArrayList<>(values);
            return kept.removeIf(value -> !other.has(value)) || least != minValues
                    ? in(kept).withMinValues(least)
                    : this;
        }
        if (!other.complement) {
            return other.and(this);
        }
        long low = Math.max(above, other.above);
        long high = Math.min(below, other.below);
        if (low >= high) {
            return NONE.withMinValues(least);
        }
        List<String> excluded = new ArrayList<>(values);
        excluded.addAll(other.values);
        return new ValueSet(true, sorted(excluded), low, high, least);
    }

    /** One of its values, which for a complement is a number; {@code null} if it is empty. */
    @Nullable
    String any(Rng random) {
        if (!complement) {
            return values.isEmpty() ? null : random.pick(values);
        }
        long first = Math.max(above + 1, 0);
        return first < below ? Long.toString(first + random.nextLong(below - first)) : null;
    }

    /** The entries of a NodeClaim's {@code requirements} that say this of that key. */
    List<Fields> toFields(String key) {
        List<Fields> entries = new ArrayList<>();
        if (above != Long.MIN_VALUE) {
            entries.add(entry(key, "Gt", List.of(Long.toString(above))));
        }
        if (below != Long.MAX_VALUE) {
            entries.add(entry(key, "Lt", List.of(Long.toString(below))));
        }
        if (entries.isEmpty() || !values.isEmpty()) {
            entries.add(entry(key, operator(), values));
        }
        return entries;
    }

    private Fields entry(String key, String operator, List<String> operands) {
        return Fields.of("key", key, "operator", operator)
                .withUnlessZero("values", operands)
                .withUnlessZero("minValues", minValues);
    }

    private String operator() {
        if (complement) {
            return values.isEmpty() ? "Exists" : "NotIn";
        }
        return values.isEmpty() ? "DoesNotExist" : "In";
    }

    @Override
    public String toString() {
        String listed = values.stream().limit(VALUES_SHOWN).collect(Collectors.joining(" "))
                + (values.size() > VALUES_SHOWN ? " and " + (values.size() - VALUES_SHOWN) + " others" : "");
        return operator()
                + (values.isEmpty() ? "" : " [" + listed + "]")
                + (above == Long.MIN_VALUE ? "" : " >" + above)
                + (below == Long.MAX_VALUE ? "" : " <" + below)
                + (minValues == 0 ? "" : " minValues " + minValues);
    }
}

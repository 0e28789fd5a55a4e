package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.InstanceType;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Requirement;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values that each label of a node may have. Combining two intersects them. */
final class Requirements {
    static final Requirements NONE = new Requirements(new TreeMap<>());

    /** Pairs of a deprecated label and the one that it is read as. */
    static final Labels ALIASES = Labels.of(
            Labels.OLD_ZONE,
            Labels.ZONE,
            Labels.OLD_REGION,
            Labels.REGION,
            "beta.kubernetes.io/arch",
            "kubernetes.io/arch",
            "beta.kubernetes.io/os",
            "kubernetes.io/os",
            "beta.kubernetes.io/instance-type",
            InstanceType.LABEL);

    private static final int MOST_MIN_VALUES = 50;

    private final List<String> keys;
    private final List<ValueSet> sets;
    private final int hash;

    private Requirements(SortedMap<String, ValueSet> byKey) {
        keys = List.copyOf(byKey.keySet());
        sets = List.copyOf(byKey.values());
        hash = 31 * keys.hashCode() + sets.hashCode();
    }

    static Requirements of(Labels labels) {
        SortedMap<String, ValueSet> byKey = new TreeMap<>();
        labels.forEach((key, value) -> byKey.merge(normalized(key), ValueSet.in(List.of(value)), ValueSet::and));
        return new Requirements(byKey);
    }

    static Requirements of(List<Requirement> expressions) {
        Requirements all = NONE;
        for (Requirement each : expressions) {
            ValueSet values;
            try {
                values = ValueSet.of(each.operator().toString(), each.values());
            } catch (BadInputException notANumber) {
                // The API server stores such a bound in a pod, and no node meets it.
                values = ValueSet.NONE;
            }
            all = all.and(normalized(each.key()), values);
        }
        return all;
    }

    /** Reads the {@code requirements} of a NodeClaim's spec, or of a NodePool's template for it. */
    static Requirements read(Fields spec) {
        return spec.objects("requirements", Requirements::readOne).stream().reduce(NONE, Requirements::and);
    }

    private static Requirements readOne(Fields entry) {
        String key = entry.string("key", "");
        String operator = entry.string("operator", "");
        List<String> values = entry.strings("values");
        int minValues = entry.integer("minValues", 0);
        if (key.isEmpty() || key.equals(Labels.HOSTNAME)) {
            throw new BadInputException(key.isEmpty() ? "Required value" : "label \"" + key + "\" is restricted")
                    .under("key");
        }
        if (operator.equals("In") && values.size() < Math.max(1, minValues)) {
            throw new BadInputException("the operator In needs a value, and at least as many as minValues")
                    .under("values");
        }
        if (entry.has("minValues") && (minValues < 1 || minValues > MOST_MIN_VALUES)) {
            throw new BadInputException("must be between 1 and " + MOST_MIN_VALUES).under("minValues");
        }
        return NONE.and(normalized(key), ValueSet.of(operator, values).withMinValues(minValues));
    }

    private static String normalized(String key) {
        return Objects.requireNonNullElse(ALIASES.get(key), key);
    }

    List<String> keys() {
        return keys;
    }

    boolean has(String key) {
        return keys.contains(key);
    }

    /** Any value is allowed for a key that it does not name. */
    ValueSet get(String key) {
        int index = keys.indexOf(key);
        return index < 0 ? ValueSet.ANY : sets.get(index);
    }

    /** This same object if nothing is narrowed. */
    Requirements and(Requirements other) {
        Requirements all = this;
        for (int i = 0; i < other.keys.size(); i++) {
            all = all.and(other.keys.get(i), other.sets.get(i));
        }
        return all;
    }

    Requirements and(String key, ValueSet values) {
        return with(key, get(key).and(values));
    }

    /** A copy with other values for that key, or for {@code null} without the key. */
    Requirements with(String key, @Nullable ValueSet values) {
        if (has(key) ? get(key).equals(values) : values == null) {
            return this;
        }
        SortedMap<String, ValueSet> byKey = new TreeMap<>();
        for (int i = 0; i < keys.size(); i++) {
            byKey.put(keys.get(i), sets.get(i));
        }
        byKey.compute(key, (same, old) -> values);
        return new Requirements(byKey);
    }

    boolean hasMinValues() {
        for (int i = 0; i < sets.size(); i++) {
            if (sets.get(i).minValues() > 0) {
                return true;
            }
        }
        return false;
    }

    boolean matches(Labels labels) {
        return matches(labels, key -> true);
    }

    /** Whether the labels meet the requirements on those keys. */
    boolean matches(Labels labels, Predicate<String> checked) {
        for (int i = 0; i < keys.size(); i++) {
            if (checked.test(keys.get(i)) && !sets.get(i).accepts(labels.get(keys.get(i)))) {
                return false;
            }
        }
        return true;
    }

    /**
     * The first key on which no node made from these requirements could meet the wanted ones, or {@code null}. A label
     * that must exist needs to be named here or to be well known.
     */
    @Nullable
    String conflict(Requirements wanted, Set<String> wellKnown) {
        for (int i = 0; i < wanted.keys.size(); i++) {
            String key = wanted.keys.get(i);
            ValueSet values = wanted.sets.get(i);
            if (has(key) ? !get(key).overlaps(values) : !values.allowsAbsence() && !wellKnown.contains(key)) {
                return key;
            }
        }
        return null;
    }

    String describeConflict(String key, ValueSet wanted) {
        return has(key)
                ? "key " + key + ", " + key + " " + wanted + " not in " + key + " " + get(key)
                : "label \"" + key + "\" does not have known values";
    }

    List<Fields> toFields() {
        return keys.stream().flatMap(key -> get(key).toFields(key).stream()).toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Requirements that
                && hash == that.hash
                && keys.equals(that.keys)
                && sets.equals(that.sets);
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return keys.stream().map(key -> key + " " + get(key)).collect(Collectors.joining(", "));
    }
}

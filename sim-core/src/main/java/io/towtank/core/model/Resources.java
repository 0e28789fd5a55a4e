package io.towtank.core.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Amounts of resources: millicores of CPU, and whole units of all others. A missing resource is an amount of 0. */
public final class Resources {
    public static final String CPU = "cpu";
    public static final String MEMORY = "memory";
    public static final String EPHEMERAL_STORAGE = "ephemeral-storage";
    public static final String PODS = "pods";
    public static final Resources NONE = new Resources(0, 0, 0, 0, List.of(), new long[0]);

    private final long cpu;
    private final long memory;
    private final long ephemeralStorage;
    private final long pods;
    private final List<String> otherNames;
    private final long[] otherAmounts;

    private Resources(
            long cpu, long memory, long ephemeralStorage, long pods, List<String> otherNames, long[] otherAmounts) {
        this.cpu = cpu;
        this.memory = memory;
        this.ephemeralStorage = ephemeralStorage;
        this.pods = pods;
        this.otherNames = otherNames;
        this.otherAmounts = otherAmounts;
    }

    /** Reads a resource list such as {@code {cpu: 500m, memory: 1Gi}}. */
    public static Resources of(Fields list) {
        return list.isEmpty() ? NONE : list.decoded(Resources.class, fields -> of(quantities(fields)));
    }

    /** Rounds exact amounts up. */
    public static Resources of(Map<String, Quantity> quantities) {
        Resources all = NONE;
        for (Map.Entry<String, Quantity> entry : quantities.entrySet()) {
            all = all.with(entry.getKey(), entry.getValue().amountOf(entry.getKey()));
        }
        return all;
    }

    /** The exact amounts of a resource list, each rounded up to a thousandth, in a new map sorted by name. */
    public static Map<String, Quantity> quantities(Fields list) {
        return list.isEmpty()
                ? new TreeMap<>()
                : new TreeMap<>(list.decoded(Parsed.class, Resources::parse).amounts());
    }

    /** The {@link #quantities} of the {@code "requests"} or {@code "limits"} of a container, a pod's spec or a claim's. */
    public static Map<String, Quantity> quantities(Fields holder, String side) {
        return quantities(holder.object("resources").object(side));
    }

    private record Parsed(SortedMap<String, Quantity> amounts) {}

    private static Parsed parse(Fields list) {
        SortedMap<String, Quantity> all = new TreeMap<>();
        list.forEach((name, value) -> {
            try {
                all.put(name, Quantity.parse(value).roundedToMillis());
            } catch (BadInputException e) {
                throw e.under(name);
            }
        });
        return new Parsed(all);
    }

    public long cpu() {
        return cpu;
    }

    public long memory() {
        return memory;
    }

    public long ephemeralStorage() {
        return ephemeralStorage;
    }

    public long pods() {
        return pods;
    }

    /** The sorted names of the further resources, such as GPUs and huge pages, whose amount is not 0. */
    public List<String> otherNames() {
        return otherNames;
    }

    /** The names of all resources whose amount is not 0: the four built in, then the others. */
    public List<String> names() {
        List<String> names = new ArrayList<>(List.of(CPU, MEMORY, EPHEMERAL_STORAGE, PODS));
        names.removeIf(name -> get(name) == 0);
        names.addAll(otherNames);
        return names;
    }

    /** The amount of any resource, in the unit that this class keeps it in; 0 if there is none. */
    public long get(String name) {
        return switch (name) {
            case CPU -> cpu;
            case MEMORY -> memory;
            case EPHEMERAL_STORAGE -> ephemeralStorage;
            case PODS -> pods;
            default -> {
                int index = otherNames.indexOf(name);
                yield index < 0 ? 0 : otherAmounts[index];
            }
        };
    }

    /** A copy with another amount of that resource, in the unit of {@link #get}. */
    public Resources with(String name, long amount) {
        return switch (name) {
            case CPU -> new Resources(amount, memory, ephemeralStorage, pods, otherNames, otherAmounts);
            case MEMORY -> new Resources(cpu, amount, ephemeralStorage, pods, otherNames, otherAmounts);
            case EPHEMERAL_STORAGE -> new Resources(cpu, memory, amount, pods, otherNames, otherAmounts);
            case PODS -> new Resources(cpu, memory, ephemeralStorage, amount, otherNames, otherAmounts);
            default -> {
                Map<String, Long> others = new TreeMap<>();
                otherNames.forEach(other -> others.put(other, get(other)));
                others.put(name, amount);
                yield withOthers(others);
            }
        };
    }

    /** The sum, which stops at the largest {@code long}. */
    public Resources plus(Resources other) {
        return combine(other, (a, b) -> b > 0 && a > Long.MAX_VALUE - b ? Long.MAX_VALUE : a + b);
    }

    public Resources minus(Resources other) {
        return combine(other, (a, b) -> a - b);
    }

    public Resources max(Resources other) {
        return combine(other, Math::max);
    }

    public Fields toFields() {
        Fields.Builder list = Fields.builder();
        names().forEach(name -> list.put(name, Quantity.of(name, get(name)).toString()));
        return list.build();
    }

    private Resources combine(Resources that, LongBinaryOperator operator) {
        Resources builtIn = new Resources(
                operator.applyAsLong(cpu, that.cpu),
                operator.applyAsLong(memory, that.memory),
                operator.applyAsLong(ephemeralStorage, that.ephemeralStorage),
                operator.applyAsLong(pods, that.pods),
                otherNames,
                otherAmounts);
        if (otherAmounts.length == 0 && that.otherAmounts.length == 0) {
            return builtIn;
        }
        Map<String, Long> others = new TreeMap<>();
        for (List<String> names : List.of(otherNames, that.otherNames)) {
            names.forEach(name -> others.put(name, operator.applyAsLong(get(name), that.get(name))));
        }
        return builtIn.withOthers(others);
    }

    private Resources withOthers(Map<String, Long> sorted) {
        sorted.values().removeIf(amount -> amount == 0);
        long[] amounts = sorted.values().stream().mapToLong(Long::longValue).toArray();
        return new Resources(cpu, memory, ephemeralStorage, pods, List.copyOf(sorted.keySet()), amounts);
    }

    /** Whether it is an extended resource, such as {@code nvidia.com/gpu}. */
    public static boolean isExtended(String name) {
        return name.contains("/") && !name.contains("kubernetes.io/");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Resources that
                && cpu == that.cpu
                && memory == that.memory
                && ephemeralStorage == that.ephemeralStorage
                && pods == that.pods
                && otherNames.equals(that.otherNames)
                && Arrays.equals(otherAmounts, that.otherAmounts);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(((cpu * 31 + memory) * 31 + ephemeralStorage) * 31 + pods) * 31
                + Arrays.hashCode(otherAmounts);
    }

    @Override
    public String toString() {
        return toFields().toString();
    }
}

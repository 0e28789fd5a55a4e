package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.InstanceType;
import io.towtank.core.cloud.Offering;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The instance types of one provider, and which of them meet a set of requirements. */
final class Catalogue {
    private static final List<String> ALWAYS_KNOWN = List.of(
            KarpenterApi.POOL_LABEL,
            Offering.CAPACITY_TYPE,
            Labels.ZONE,
            Labels.REGION,
            InstanceType.LABEL,
            "kubernetes.io/arch",
            "kubernetes.io/os",
            "node.kubernetes.io/windows-build");
    private static final int MOST_CACHED = 2000;

    /**
     * An instance type with those of its offerings that are allowed and available.
     *
     * @param worstPrice the highest price among the spot offerings, or among all if none is spot
     */
    record Choice(InstanceType type, List<Offering> offerings, double price, double worstPrice) {
        static Choice of(InstanceType type, List<Offering> offerings) {
            boolean spot = offerings.stream().anyMatch(Offering::isSpot);
            double least = Double.MAX_VALUE;
            double worst = 0;
            for (Offering offering : offerings) {
                least = Math.min(least, offering.price());
                worst = offering.isSpot() == spot ? Math.max(worst, offering.price()) : worst;
            }
            return new Choice(type, offerings, least, worst);
        }
    }

    final List<InstanceType> types;
    /** The most that any type has of each resource. */
    final Resources largestCapacity;
    /** The labels that a pod may ask for although its pool does not name them. */
    final Set<String> wellKnown = new HashSet<>(ALWAYS_KNOWN);

    private final Set<String> typeKeys = new HashSet<>();
    private final Set<String> offeringKeys = new HashSet<>();
    private final Map<String, InstanceType> byName = new HashMap<>();
    private final Map<Requirements, List<Choice>> choices = new HashMap<>();
    private final UnavailableOfferings unavailable;
    private long cachedAt;

    Catalogue(List<InstanceType> types, UnavailableOfferings unavailable) {
        this.types = types;
        largestCapacity = types.stream().map(InstanceType::capacity).reduce(Resources.NONE, Resources::max);
        this.unavailable = unavailable;
        for (InstanceType type : types) {
            byName.put(type.name(), type);
            typeKeys.addAll(type.labels().keys());
            type.offerings()
                    .forEach(offering -> offeringKeys.addAll(offering.labels().keys()));
        }
        typeKeys.removeAll(offeringKeys);
        wellKnown.addAll(typeKeys);
        wellKnown.addAll(offeringKeys);
    }

    /** Whether the type or the offering of a machine decides that label. */
    boolean decides(String key) {
        return typeKeys.contains(key) || offeringKeys.contains(key);
    }

    /** The type that a node's labels name. */
    @Nullable
    InstanceType typeOf(Labels labels) {
        return byName.get(labels.get(InstanceType.LABEL));
    }

    /** The offering that a node's labels name. */
    @Nullable
    Offering offeringOf(Labels labels) {
        InstanceType type = typeOf(labels);
        for (Offering offering : type == null ? List.<Offering>of() : type.offerings()) {
            if (offering.zone().equals(labels.get(Labels.ZONE))
                    && offering.capacityType().equals(labels.get(Offering.CAPACITY_TYPE))) {
                return offering;
            }
        }
        return null;
    }

    /** The types that meet the requirements and can be had, cheapest first. */
    List<Choice> choices(Requirements requirements) {
        if (cachedAt != unavailable.version() || choices.size() > MOST_CACHED) {
            cachedAt = unavailable.version();
            choices.clear();
        }
        return choices.computeIfAbsent(requirements, this::findChoices);
    }

    private List<Choice> findChoices(Requirements requirements) {
        List<Choice> found = new ArrayList<>();
        Map<Labels, Boolean> allowed = new HashMap<>();
        for (InstanceType type : types) {
            if (meets(type, requirements)) {
                List<Offering> offerings = new ArrayList<>();
                for (Offering offering : type.offerings()) {
                    if (allowed.computeIfAbsent(offering.labels(), labels -> meets(offering, requirements))
                            && !unavailable.contains(type, offering)) {
                        offerings.add(offering);
                    }
                }
                if (!offerings.isEmpty()) {
                    found.add(Choice.of(type, offerings));
                }
            }
        }
        found.sort(Comparator.comparingDouble(Choice::price));
        return found;
    }

    boolean meets(InstanceType type, Requirements requirements) {
        return requirements.matches(type.labels(), typeKeys::contains);
    }

    boolean meets(Offering offering, Requirements requirements) {
        return requirements.matches(offering.labels(), offeringKeys::contains);
    }

    boolean isOffered(InstanceType type, Requirements requirements) {
        return type.offerings().stream()
                .anyMatch(offering -> meets(offering, requirements) && !unavailable.contains(type, offering));
    }

    /** The values that the type and its offerings have for that label. */
    static Stream<String> valuesOf(InstanceType type, String key) {
        return Stream.concat(Stream.of(type.labels()), type.offerings().stream().map(Offering::labels))
                .flatMap(labels -> Stream.ofNullable(labels.get(key)));
    }

    /** For each key whose {@code minValues} those types do not meet, how many values they have. */
    static Map<String, Integer> unmetMinValues(List<Choice> choices, Requirements requirements) {
        Map<String, Integer> unmet = new TreeMap<>();
        for (String key : requirements.keys()) {
            int wanted = requirements.get(key).minValues();
            Set<String> values = new HashSet<>();
            for (int i = 0; i < choices.size() && values.size() < wanted; i++) {
                valuesOf(choices.get(i).type(), key).forEach(values::add);
            }
            if (values.size() < wanted) {
                unmet.put(key, values.size());
            }
        }
        return unmet;
    }
}

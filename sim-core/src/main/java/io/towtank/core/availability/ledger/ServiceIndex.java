package io.towtank.core.availability.ledger;

import io.towtank.core.model.Labels;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Matches the Services of one namespace with its label groups. Neither side is scanned when the other changes. */
final class ServiceIndex {
    final LinkedBag<TrackedAccount> accounts = new LinkedBag<>();
    boolean terminating;

    private final SelectorIndex<TrackedService> services = new SelectorIndex<>();
    private final Map<Labels, LabelGroup> groups = new LinkedHashMap<>();

    /** The groups by label and value, for those labels alone that a Service has selected on. */
    private final Map<String, Map<String, Set<LabelGroup>>> byLabel = new HashMap<>();

    LabelGroup group(Labels labels) {
        LabelGroup known = groups.get(labels);
        if (known != null) {
            return known;
        }
        LabelGroup group = new LabelGroup(labels);
        groups.put(labels, group);
        labels.forEach((label, value) -> {
            Map<String, Set<LabelGroup>> byValue = byLabel.get(label);
            if (byValue != null) {
                file(byValue, value, group);
            }
        });
        services.matching(labels).forEach(group::join);
        return group;
    }

    void dropIfEmpty(LabelGroup group) {
        if (!group.isEmpty()) {
            return;
        }
        groups.remove(group.labels);
        List.copyOf(group.services).forEach(group::leave);
        group.labels.forEach((label, value) -> {
            Map<String, Set<LabelGroup>> byValue = byLabel.get(label);
            if (byValue != null) {
                byValue.computeIfPresent(value, (same, filed) -> filed.remove(group) && filed.isEmpty() ? null : filed);
            }
        });
    }

    /** Gives a Service another selector. An empty one selects nothing. */
    void select(TrackedService service, Labels labels) {
        List.copyOf(service.groups).forEach(group -> group.leave(service));
        service.selector = labels;
        if (labels.isEmpty()) {
            services.remove(service);
            return;
        }
        Selector selector = Selector.matching(labels);
        services.put(service, selector);
        matching(selector).forEach(group -> group.join(service));
    }

    List<LabelGroup> matching(Selector selector) {
        Collection<LabelGroup> fewest = groups.values();
        for (Requirement required : selector.requirements()) {
            if (required.operator() == Requirement.Operator.IN
                    && required.values().size() == 1) {
                Set<LabelGroup> filed = byLabel.computeIfAbsent(required.key(), this::index)
                        .getOrDefault(required.values().get(0), Set.of());
                fewest = filed.size() < fewest.size() ? filed : fewest;
            }
        }
        List<LabelGroup> found = new ArrayList<>(fewest);
        found.removeIf(group -> !selector.matches(group.labels));
        return found;
    }

    private Map<String, Set<LabelGroup>> index(String label) {
        Map<String, Set<LabelGroup>> byValue = new HashMap<>();
        for (LabelGroup group : groups.values()) {
            String value = group.labels.get(label);
            if (value != null) {
                file(byValue, value, group);
            }
        }
        return byValue;
    }

    private static void file(Map<String, Set<LabelGroup>> byValue, String value, LabelGroup group) {
        byValue.computeIfAbsent(value, absent -> new LinkedHashSet<>(2)).add(group);
    }
}

package io.towtank.core.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the values whose labels a selector matches without trying them all. It is the reverse of {@link SelectorIndex}. */
public final class LabelIndex<T> {
    private final Map<T, Labels> all = new LinkedHashMap<>();
    /** A label key is indexed only once some selector names it. */
    private final Map<String, Map<String, Map<T, Labels>>> byLabel = new HashMap<>();

    /** Adds a value that is not yet in the index. */
    public void add(T value, Labels labels) {
        all.put(value, labels);
        labels.forEach((key, label) -> {
            Map<String, Map<T, Labels>> byValue = byLabel.get(key);
            if (byValue != null) {
                file(byValue, label, value, labels);
            }
        });
    }

    public void remove(T value) {
        Labels labels = all.remove(value);
        if (labels != null) {
            labels.forEach((key, label) -> {
                Map<String, Map<T, Labels>> byValue = byLabel.get(key);
                if (byValue != null) {
                    byValue.computeIfPresent(
                            label, (same, filed) -> filed.remove(value) != null && filed.isEmpty() ? null : filed);
                }
            });
        }
    }

    /** Returns a new list, in an order that is the same in every run. */
    public List<T> matching(Selector selector) {
        List<Map<T, Labels>> fewest = selector.isNothing() ? List.of() : List.of(all);
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN) {
                List<Map<T, Labels>> candidates = meeting(requirement);
                fewest = size(candidates) < size(fewest) ? candidates : fewest;
            }
        }
        List<T> found = new ArrayList<>();
        for (Map<T, Labels> candidates : fewest) {
            candidates.forEach((value, labels) -> {
                if (selector.matches(labels)) {
                    found.add(value);
                }
            });
        }
        return found;
    }

    /** What is filed under each of the requirement's label values. */
    private List<Map<T, Labels>> meeting(Requirement requirement) {
        Map<String, Map<T, Labels>> byValue = byLabel.computeIfAbsent(requirement.key(), this::index);
        List<Map<T, Labels>> parts = new ArrayList<>(1);
        for (String label : new LinkedHashSet<>(requirement.values())) {
            parts.add(byValue.getOrDefault(label, Map.of()));
        }
        return parts;
    }

    private int size(List<Map<T, Labels>> parts) {
        int size = 0;
        for (Map<T, Labels> part : parts) {
            size += part.size();
        }
        return size;
    }

    private Map<String, Map<T, Labels>> index(String key) {
        Map<String, Map<T, Labels>> byValue = new HashMap<>();
        all.forEach((value, labels) -> file(byValue, labels.get(key), value, labels));
        return byValue;
    }

    private void file(Map<String, Map<T, Labels>> byValue, @Nullable String label, T value, Labels labels) {
        if (label != null) {
            byValue.computeIfAbsent(label, unseen -> new LinkedHashMap<>(2)).put(value, labels);
        }
    }
}

package io.towtank.core.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the selectors that match some labels without trying them all: the budgets of a pod, or its Services. Each value
 * is filed under one label that its selector requires.
 */
public final class SelectorIndex<T> {
    private final Map<T, Selector> selectors = new HashMap<>();
    private final Map<String, Map<String, Map<T, Selector>>> byLabel = new HashMap<>();
    private final Map<T, Selector> unfiled = new LinkedHashMap<>();

    /** Adds a value, or gives it another selector. */
    public void put(T value, Selector selector) {
        if (selector.equals(selectors.get(value))) {
            return;
        }
        remove(value);
        selectors.put(value, selector);
        Requirement anchor = anchorOf(selector);
        if (anchor == null) {
            unfiled.put(value, selector);
            return;
        }
        Map<String, Map<T, Selector>> byValue = byLabel.computeIfAbsent(anchor.key(), key -> new HashMap<>());
        for (String label : anchor.values()) {
            byValue.computeIfAbsent(label, key -> new LinkedHashMap<>()).put(value, selector);
        }
    }

    public void remove(T value) {
        Selector selector = selectors.remove(value);
        if (selector == null || unfiled.remove(value) != null) {
            return;
        }
        for (Requirement requirement : selector.requirements()) {
            Map<String, Map<T, Selector>> byValue = byLabel.get(requirement.key());
            if (byValue != null) {
                for (String label : requirement.values()) {
                    byValue.computeIfPresent(label, (key, filed) -> {
                        filed.remove(value);
                        return filed.isEmpty() ? null : filed;
                    });
                }
            }
        }
    }

    public boolean isEmpty() {
        return selectors.isEmpty();
    }

    /** The values whose selector matches, in an order that is the same in every run. */
    public List<T> matching(Labels labels) {
        if (isEmpty()) {
            return List.of();
        }
        List<T> found = new ArrayList<>();
        collect(unfiled, labels, found);
        labels.forEach((key, label) -> {
            Map<String, Map<T, Selector>> byValue = byLabel.get(key);
            collect(byValue == null ? null : byValue.get(label), labels, found);
        });
        return found;
    }

    private void collect(@Nullable Map<T, Selector> candidates, Labels labels, List<T> found) {
        if (candidates != null) {
            candidates.forEach((value, selector) -> {
                if (selector.matches(labels)) {
                    found.add(value);
                }
            });
        }
    }

    /** The required label that the fewest values are filed under so far. */
    private @Nullable Requirement anchorOf(Selector selector) {
        Requirement best = null;
        int fewest = Integer.MAX_VALUE;
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN
                    && !requirement.values().isEmpty()) {
                Map<String, Map<T, Selector>> byValue = byLabel.get(requirement.key());
                Map<T, Selector> filed = byValue == null
                        ? null
                        : byValue.get(requirement.values().get(0));
                int count = filed == null ? 0 : filed.size();
                if (count < fewest) {
                    fewest = count;
                    best = requirement;
                }
            }
        }
        return best;
    }
}

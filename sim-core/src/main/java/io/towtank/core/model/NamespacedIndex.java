package io.towtank.core.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the values whose namespace and selector take in an object, without trying them all. */
public final class NamespacedIndex<T> {
    private final Map<String, SelectorIndex<T>> byNamespace = new HashMap<>();

    /** Adds a value, or gives it another selector. One that selects nothing is not filed. */
    public void put(String namespace, Selector selector, T value) {
        if (selector.isNothing()) {
            remove(namespace, value);
        } else {
            byNamespace
                    .computeIfAbsent(namespace, unseen -> new SelectorIndex<>())
                    .put(value, selector);
        }
    }

    public List<T> matching(ApiObject object) {
        SelectorIndex<T> index = byNamespace.get(object.namespace());
        return index == null ? List.of() : index.matching(object.labels());
    }

    public void remove(String namespace, T value) {
        byNamespace.computeIfPresent(namespace, (same, index) -> {
            index.remove(value);
            return index.isEmpty() ? null : index;
        });
    }

    public boolean isEmpty() {
        return byNamespace.isEmpty();
    }
}

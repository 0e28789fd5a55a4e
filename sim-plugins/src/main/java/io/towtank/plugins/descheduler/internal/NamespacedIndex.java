package io.towtank.plugins.descheduler.internal;

import io.towtank.core.internal.model.SelectorIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the values whose namespace and selector take in a pod, without trying them all. */
final class NamespacedIndex<T> {
    private final Map<String, SelectorIndex<T>> byNamespace = new HashMap<>();

    void put(String namespace, Selector selector, T value) {
        if (!selector.isNothing()) {
            byNamespace
                    .computeIfAbsent(namespace, unseen -> new SelectorIndex<>())
                    .put(value, selector);
        }
    }

    List<T> matching(Pod pod) {
        SelectorIndex<T> index = byNamespace.get(pod.namespace());
        return index == null ? List.of() : index.matching(pod.labels());
    }
}

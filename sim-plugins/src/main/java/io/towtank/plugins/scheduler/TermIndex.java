package io.towtank.plugins.scheduler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import io.towtank.plugins.scheduler.Topology.ExistingTerm;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Finds the affinity terms of existing pods that select a pod, by its namespace as well as its labels. */
final class TermIndex {
    private final Map<String, SelectorIndex<ExistingTerm>> byNamespace = new HashMap<>();
    private final Map<Selector, SelectorIndex<ExistingTerm>> byNamespaceSelector = new HashMap<>();
    private final SelectorIndex<Selector> namespaceSelectors = new SelectorIndex<>();

    void add(ExistingTerm existing) {
        Selector selector = existing.term.selector();
        for (String namespace : existing.namespaces) {
            byNamespace
                    .computeIfAbsent(namespace, unseen -> new SelectorIndex<>())
                    .put(existing, selector);
        }
        Selector namespaces = existing.term.namespaceSelector();
        if (!namespaces.isNothing()) {
            byNamespaceSelector
                    .computeIfAbsent(namespaces, unseen -> new SelectorIndex<>())
                    .put(existing, selector);
            namespaceSelectors.put(namespaces, namespaces);
        }
    }

    void remove(ExistingTerm existing) {
        existing.namespaces.forEach(namespace -> remove(byNamespace, namespace, existing));
        Selector namespaces = existing.term.namespaceSelector();
        remove(byNamespaceSelector, namespaces, existing);
        if (!byNamespaceSelector.containsKey(namespaces)) {
            namespaceSelectors.remove(namespaces);
        }
    }

    private static <K> void remove(Map<K, SelectorIndex<ExistingTerm>> indexes, K key, ExistingTerm existing) {
        indexes.computeIfPresent(key, (same, index) -> {
            index.remove(existing);
            return index.isEmpty() ? null : index;
        });
    }

    /** The namespace's labels are asked for only if some term has a namespace selector. */
    List<ExistingTerm> selecting(String namespace, Labels labels, Supplier<Labels> namespaceLabels) {
        SelectorIndex<ExistingTerm> named = byNamespace.get(namespace);
        List<ExistingTerm> found = named == null ? List.of() : named.matching(labels);
        if (namespaceSelectors.isEmpty()) {
            return found;
        }
        List<ExistingTerm> all = new ArrayList<>(found);
        for (Selector selector : namespaceSelectors.matching(namespaceLabels.get())) {
            for (ExistingTerm existing :
                    Objects.requireNonNull(byNamespaceSelector.get(selector)).matching(labels)) {
                if (!existing.namespaces.contains(namespace)) {
                    all.add(existing);
                }
            }
        }
        return all;
    }
}

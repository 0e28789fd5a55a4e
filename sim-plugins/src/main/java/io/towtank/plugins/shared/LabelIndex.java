package io.towtank.plugins.shared;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Holds a value for each of many objects, and finds those that a selector matches without trying them all. */
public final class LabelIndex<V> {
    private record Label(String key, String value) {}

    /** The objects of one namespace, grouped by their labels. */
    private static final class Namespace<V> {
        final Map<Labels, Map<Key<?>, V>> groups = new LinkedHashMap<>();
        final Map<Label, Set<Labels>> byLabel = new HashMap<>();
    }

    private final Map<String, Namespace<V>> namespaces = new HashMap<>();

    public void put(ApiObject object, V value) {
        Namespace<V> namespace = namespaces.computeIfAbsent(object.namespace(), unseen -> new Namespace<>());
        Labels labels = object.labels();
        Map<Key<?>, V> group = namespace.groups.computeIfAbsent(labels, unseen -> new LinkedHashMap<>(2));
        if (group.isEmpty()) {
            labels.forEach((key, text) -> namespace
                    .byLabel
                    .computeIfAbsent(new Label(key, text), unseen -> new LinkedHashSet<>(2))
                    .add(labels));
        }
        group.put(object.key(), value);
    }

    /** The object must have the labels with which it was put. */
    public void remove(ApiObject object) {
        Namespace<V> namespace = namespaces.get(object.namespace());
        Labels labels = object.labels();
        Map<Key<?>, V> group = namespace == null ? null : namespace.groups.get(labels);
        if (namespace != null && group != null && group.remove(object.key()) != null && group.isEmpty()) {
            namespace.groups.remove(labels);
            labels.forEach((key, text) -> namespace.byLabel.computeIfPresent(
                    new Label(key, text), (label, sets) -> sets.remove(labels) && sets.isEmpty() ? null : sets));
        }
    }

    /** The namespaces that have ever had an object, in no order. */
    public Set<String> namespaces() {
        return namespaces.keySet();
    }

    public void forEachMatching(String namespaceName, Selector selector, Consumer<V> action) {
        Namespace<V> namespace = namespaces.get(namespaceName);
        if (namespace == null) {
            return;
        }
        Set<Labels> fewest = namespace.groups.keySet();
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN
                    && requirement.values().size() == 1) {
                Label label = new Label(requirement.key(), requirement.values().get(0));
                Set<Labels> withLabel = namespace.byLabel.getOrDefault(label, Set.of());
                fewest = withLabel.size() < fewest.size() ? withLabel : fewest;
            }
        }
        for (Labels labels : fewest) {
            if (selector.matches(labels)) {
                namespace.groups.getOrDefault(labels, Map.of()).values().forEach(action);
            }
        }
    }
}

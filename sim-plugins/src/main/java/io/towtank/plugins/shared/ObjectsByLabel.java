package io.towtank.plugins.shared;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.LabelIndex;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Holds a value for each of many objects, and finds those that a selector matches without trying them all. */
public final class ObjectsByLabel<V> {

    /** The objects of one namespace, grouped by their labels. */
    private static final class Namespace<V> {
        final Map<Labels, Map<Key<?>, V>> groups = new HashMap<>();
        final LabelIndex<Labels> byLabel = new LabelIndex<>();
    }

    private final Map<String, Namespace<V>> namespaces = new HashMap<>();

    public void put(ApiObject object, V value) {
        Namespace<V> namespace = namespaces.computeIfAbsent(object.namespace(), unseen -> new Namespace<>());
        Labels labels = object.labels();
        Map<Key<?>, V> group = namespace.groups.computeIfAbsent(labels, unseen -> new LinkedHashMap<>(2));
        if (group.isEmpty()) {
            namespace.byLabel.add(labels, labels);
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
            namespace.byLabel.remove(labels);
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
        for (Labels labels : namespace.byLabel.matching(selector)) {
            namespace.groups.getOrDefault(labels, Map.of()).values().forEach(action);
        }
    }
}

package io.towtank.plugins.scheduler;

import io.towtank.core.api.View;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The labels of namespaces, for affinity terms that select them. Nothing is watched until a term does. */
final class NamespaceLabels {
    private final Handle handle;
    private final Map<String, View.Index<String, Unstructured>> byLabel = new HashMap<>();

    NamespaceLabels(Handle handle) {
        this.handle = handle;
    }

    Labels of(String namespace) {
        Unstructured found = handle.view(Kind.NAMESPACE).get(Kind.NAMESPACE.key(namespace));
        return found == null ? Labels.NONE : found.labels();
    }

    List<String> matching(Selector selector) {
        List<String> names = new ArrayList<>();
        for (Unstructured namespace : candidatesFor(selector)) {
            if (selector.matches(namespace.labels())) {
                names.add(namespace.name());
            }
        }
        return names;
    }

    private List<Unstructured> candidatesFor(Selector selector) {
        View<Unstructured> all = handle.view(Kind.NAMESPACE);
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN) {
                View.Index<String, Unstructured> index = byLabel.computeIfAbsent(
                        requirement.key(),
                        key -> all.index(each -> each.labels().get(key)));
                List<Unstructured> found = new ArrayList<>();
                requirement.values().forEach(value -> found.addAll(index.get(value)));
                return found;
            }
        }
        return all.list();
    }
}

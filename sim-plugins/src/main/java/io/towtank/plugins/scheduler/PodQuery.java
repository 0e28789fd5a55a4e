package io.towtank.plugins.scheduler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Selector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Selects the pods that match every clause. */
record PodQuery(List<Clause> clauses, boolean withTerminating) {
    /**
     * Labels and namespaces that a pod must have.
     *
     * @param namespaces {@code null} for all
     */
    record Clause(Selector selector, @Nullable List<String> namespaces) {}

    Selector selector() {
        Selector all = clauses.get(0).selector();
        for (Clause clause : clauses.subList(1, clauses.size())) {
            all = all.and(clause.selector());
        }
        return all;
    }

    boolean matches(String namespace, Labels labels, boolean terminating) {
        for (Clause clause : clauses) {
            if (!clause.selector().matches(labels)
                    || (clause.namespaces() != null && !clause.namespaces().contains(namespace))) {
                return false;
            }
        }
        return withTerminating || !terminating;
    }
}

package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import java.util.Optional;

/** Args that restrict a strategy to some namespaces and labels. */
interface ScopedArgs {
    Optional<Namespaces> namespaces();

    default Optional<Selector> labelSelector() {
        return Optional.empty();
    }

    default boolean selects(Pod pod) {
        return (namespaces().isEmpty() || namespaces().get().contains(pod.namespace()))
                && (labelSelector().isEmpty() || labelSelector().get().matches(pod.labels()));
    }
}

package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Scalable;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import org.jspecify.annotations.Nullable;

/** An autoscaler's target, which holds from one pass to the next unless it changes. */
record TargetState(Scalable scalable, Unstructured workload, int size, Selector selector) {

    static TargetState of(Scalable scalable, Unstructured workload) {
        return new TargetState(scalable, workload, scalable.replicas(workload), scalable.selector(workload));
    }

    static boolean isUp(@Nullable Unstructured workload) {
        return workload != null && workload.status().number("readyReplicas", 0) >= workload.replicas();
    }

    int statusReplicas() {
        return scalable.statusReplicas(workload);
    }
}

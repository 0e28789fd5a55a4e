package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Scalable;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import org.jspecify.annotations.Nullable;

/** What the passes have read of an autoscaler's target. */
final class TargetState {
    final Scalable scalable;
    final Unstructured workload;
    final int size;
    final Selector selector;

    /** Only some metrics depend on the replicas in the status. */
    private boolean statusRead;

    TargetState(Scalable scalable, Unstructured workload) {
        this.scalable = scalable;
        this.workload = workload;
        this.size = scalable.replicas(workload);
        this.selector = scalable.selector(workload);
    }

    static boolean isUp(@Nullable Unstructured workload) {
        return workload != null && workload.status().number("readyReplicas", 0) >= workload.replicas();
    }

    int statusReplicas() {
        statusRead = true;
        return scalable.statusReplicas(workload);
    }

    /** Whether a pass would read the same of that later version. */
    boolean holdsFor(Unstructured version) {
        return !statusRead
                && scalable.replicas(version) == size
                && scalable.selector(version).equals(selector);
    }
}

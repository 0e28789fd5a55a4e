package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One node, whose pods can be taken off and put back to see whether a pod would then fit. */
public final class DryRun {
    private final PreparedFilters filters;
    private final Cluster cluster;
    private final NodeInfo node;
    private final Pod[] original;
    private final List<Pod> removed = new ArrayList<>();

    DryRun(PreparedFilters filters, NodeInfo node) {
        this.filters = filters;
        this.cluster = filters.cluster();
        this.node = node;
        this.original = node.copyOfPods();
    }

    /** Takes off one of {@link NodeInfo#pods()}. */
    public void remove(Pod pod) {
        cluster.detach(pod, node, filters.isLocal());
        removed.add(pod);
    }

    /** Puts back a pod that was taken off. */
    @SuppressWarnings("ReferenceEquality") // It must be that very version, and comparing pods is slow.
    public void restore(Pod pod) {
        for (int i = removed.size() - 1; i >= 0; i--) {
            if (removed.get(i) == pod) {
                cluster.attach(removed.remove(i), node, filters.isLocal());
                return;
            }
        }
        throw new IllegalArgumentException(pod + " was not removed");
    }

    /** Runs every filter on the node as it now is; {@code null} when the pod fits. */
    public @Nullable Rejection check() {
        return filters.check(node);
    }

    void undo() {
        for (int i = 0; i < removed.size(); i++) {
            cluster.attach(removed.get(i), node, filters.isLocal());
        }
        node.reorder(original);
    }
}

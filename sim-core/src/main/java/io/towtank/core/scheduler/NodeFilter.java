package io.towtank.core.scheduler;

import org.jspecify.annotations.Nullable;

/**
 * Judges nodes for one pod. Preemption changes a node's pods and asks again, so a filter must read the node and the
 * {@link Cluster}'s indexes when it is asked, and change nothing.
 */
@FunctionalInterface
public interface NodeFilter {
    /** {@code null} when the pod fits. */
    @Nullable
    Rejection check(NodeInfo node);
}

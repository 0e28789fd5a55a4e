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

    /**
     * Moves the nodes of that range that pass to its front, in their order, and gives their new end. Override it only
     * for speed: a loop of a filter's own is compiled without a call for each node.
     */
    default int retain(NodeInfo[] nodes, int from, int to) {
        int end = from;
        for (int i = from; i < to; i++) {
            if (check(nodes[i]) == null) {
                nodes[end++] = nodes[i];
            }
        }
        return end;
    }
}

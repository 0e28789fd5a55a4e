package io.towtank.core.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;

/**
 * State that a plugin maintains as nodes and pods change, in dry runs too. A node is added before its pods and removed
 * after them. A change to a node, or to a pod's labels, spec or termination, arrives as a removal and an addition.
 * Other changes to a pod, and those to a node's {@code volumesInUse}, are not reported.
 */
public interface ClusterIndex {
    /** The node already has its {@link NodeInfo#index()}. */
    default void nodeAdded(NodeInfo node) {}

    /** Called before the node is removed or changed. */
    default void nodeRemoved(NodeInfo node) {}

    /** Whether the two versions of a node are the same for this index. If so, the change is not reported. */
    default boolean countsAlike(Node before, Node after) {
        return false;
    }

    /** The node's sums already include the pod. */
    default void podAdded(Pod pod, NodeInfo node) {}

    default void podRemoved(Pod pod, NodeInfo node) {}

    /**
     * Whether a filter that reads only its {@linkplain Filtering.Reads#NODE node} may look at the pods in this index. If
     * not, the dry runs for a pod that has only such filters are not reported.
     */
    default boolean servesNodeFilters() {
        return true;
    }
}

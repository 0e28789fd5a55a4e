package io.towtank.core.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;

/**
 * Something that a plugin keeps up as nodes and pods come and go, in dry runs too. A node comes before its pods and
 * goes after them. A change to a node, or to a pod's labels, spec or termination, is a removal and then an addition;
 * other changes to a pod are not told.
 */
public interface ClusterIndex {
    /** The node has come, and has its {@link NodeInfo#index()}. */
    default void nodeAdded(NodeInfo node) {}

    /** The node is about to go, or to change, and still is as it was. */
    default void nodeRemoved(NodeInfo node) {}

    /** Whether both versions of a node, with its pods, come to the same here. If so, the change is not told. */
    default boolean countsAlike(Node before, Node after) {
        return false;
    }

    /** The pod counts on that node, whose sums have it already. */
    default void podAdded(Pod pod, NodeInfo node) {}

    /** The pod has ceased to count on that node. */
    default void podRemoved(Pod pod, NodeInfo node) {}
}

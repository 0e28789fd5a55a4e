package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;
import org.jspecify.annotations.Nullable;

/** Reserves resources for a pod that has been assumed on a node, but is not bound yet. */
@FunctionalInterface
public interface ReservePlugin extends Plugin {
    /** Returns {@code null} on success. */
    @Nullable
    Rejection reserve(Pod pod, NodeInfo node);

    /** The pod will not be bound after all. This may come without a {@link #reserve} before it. */
    default void unreserve(Pod pod, String nodeName) {}
}

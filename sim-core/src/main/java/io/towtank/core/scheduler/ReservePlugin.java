package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;
import org.jspecify.annotations.Nullable;

/** Keeps books on a pod that has been given a node, but is not bound yet. */
@FunctionalInterface
public interface ReservePlugin extends Plugin {
    /** {@code null} to go on. */
    @Nullable
    Rejection reserve(Pod pod, NodeInfo node);

    /** The pod will not be bound after all. This may come without a {@link #reserve} before it. */
    default void unreserve(Pod pod, String nodeName) {}
}

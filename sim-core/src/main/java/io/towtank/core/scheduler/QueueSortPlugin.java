package io.towtank.core.scheduler;

/** Orders the queue. Pods that it holds equal keep the order in which they came. */
@FunctionalInterface
public interface QueueSortPlugin extends Plugin {
    /** Negative when the first is to be tried before the second. */
    int compare(QueuedPod first, QueuedPod second);
}

package io.towtank.plugins.scheduler;

import io.towtank.core.scheduler.QueueSortPlugin;
import io.towtank.core.scheduler.QueuedPod;

/** Higher priority first, then whoever has been in the queue longer. */
final class PrioritySort implements QueueSortPlugin {
    @Override
    public int compare(QueuedPod first, QueuedPod second) {
        int byPriority = Integer.compare(second.priority(), first.priority());
        return byPriority != 0 ? byPriority : Long.compare(first.queuedAt(), second.queuedAt());
    }
}

package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** A pod in the queue, as a {@link QueueSortPlugin} sees it. */
public final class QueuedPod {
    private final Pod pod;
    private final int priority;
    private final long queuedAt;
    private final int attempts;

    QueuedPod(Pod pod, int priority, long queuedAt, int attempts) {
        this.pod = pod;
        this.priority = priority;
        this.queuedAt = queuedAt;
        this.attempts = attempts;
    }

    /** Its version when it took this place in the queue. */
    public Pod pod() {
        return pod;
    }

    /** The pod's priority, cached because the queue compares it so often. */
    public int priority() {
        return priority;
    }

    /** When it entered the queue, or last failed, in nanoseconds since the epoch. */
    public long queuedAt() {
        return queuedAt;
    }

    /** How often it has been tried. */
    public int attempts() {
        return attempts;
    }
}

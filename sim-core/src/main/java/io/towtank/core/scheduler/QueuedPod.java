package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/**
 * A pod in the queue, as a {@link QueueSortPlugin} sees it.
 *
 * @param pod its version when it took this place in the queue
 * @param priority the pod's priority, cached because the queue compares it so often
 * @param queuedAt when it entered the queue, or last failed, in nanoseconds since the epoch
 * @param attempts how often it has been tried
 */
public record QueuedPod(Pod pod, int priority, long queuedAt, int attempts) {}

package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/**
 * A pod in the queue.
 *
 * @param priority that of the pod's spec, at hand because a queue compares it so often
 * @param queuedAt when it entered the queue, or last failed
 */
public record QueuedPod(Pod pod, int priority, long queuedAt, int attempts) {}

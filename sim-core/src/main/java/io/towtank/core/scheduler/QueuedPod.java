package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/**
 * A pod in the queue.
 *
 * @param queuedAt when it entered the queue, or last failed
 */
public record QueuedPod(Pod pod, long queuedAt, int attempts) {}

package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Keeps a pod out of the queue, without an event. It is asked again when the pod changes, or a hint wakes it. */
@FunctionalInterface
public interface PreEnqueuePlugin extends Plugin {
    /** Whether the pod may be tried now. */
    boolean admits(Pod pod);
}

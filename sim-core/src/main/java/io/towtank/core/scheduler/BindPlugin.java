package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Binds a pod to its node. */
@FunctionalInterface
public interface BindPlugin extends Plugin {
    /** Returns {@code false} to leave this pod to the next plugin. */
    boolean bind(Pod pod, String nodeName, Completion done);
}

package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Hears that a pod has been bound. */
@FunctionalInterface
public interface PostBindPlugin extends Plugin {
    /** Called when the API server has accepted the binding. */
    void postBind(Pod pod, String nodeName);
}

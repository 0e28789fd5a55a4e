package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Hears that a pod has been bound. */
@FunctionalInterface
public interface PostBindPlugin extends Plugin {
    void postBind(Pod pod, String nodeName);
}

package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Does what must be done before a pod is bound, such as binding its volumes. Other pods are scheduled meanwhile. */
@FunctionalInterface
public interface PreBindPlugin extends Plugin {
    /** The pod holds its room until the plugin reports to {@code done}. */
    void preBind(Pod pod, String nodeName, Completion done);
}

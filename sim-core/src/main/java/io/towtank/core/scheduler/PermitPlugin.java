package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Lets a pod that holds its room go on to be bound, refuses it, or makes it wait. */
@FunctionalInterface
public interface PermitPlugin extends Plugin {
    Permit permit(Pod pod, NodeInfo node);
}

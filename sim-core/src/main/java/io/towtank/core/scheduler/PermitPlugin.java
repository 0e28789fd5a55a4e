package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** Lets a pod that holds its room go on to be bound, refuses it, or makes it wait. */
@FunctionalInterface
public interface PermitPlugin extends Plugin {
    /** Asked after the reserve plugins, when the pod counts on the node already. */
    Permit permit(Pod pod, NodeInfo node);
}

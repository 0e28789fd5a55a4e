package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/**
 * A pod that holds room on a node and waits for permit plugins. It acts for the plugin whose handle gave it out.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface WaitingPod {
    /** Its version when it was given its node. */
    Pod pod();

    String nodeName();

    /** This plugin no longer holds it back. */
    void allow();

    /** Unreserves the pod and makes it unschedulable. */
    void reject(String reason);
}

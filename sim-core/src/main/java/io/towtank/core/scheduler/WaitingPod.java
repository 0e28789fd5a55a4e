package io.towtank.core.scheduler;

import io.towtank.core.model.Pod;

/** A pod that holds room on a node and waits for permit plugins. It acts for the plugin whose handle gave it out. */
public interface WaitingPod {
    Pod pod();

    String nodeName();

    /** This plugin no longer holds it back. */
    void allow();

    /** It gives up its room, and is parked. */
    void reject(String reason);
}

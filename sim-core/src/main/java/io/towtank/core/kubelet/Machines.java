package io.towtank.core.kubelet;

import io.towtank.core.manifest.Document;
import java.time.Duration;
import java.util.List;

/**
 * A service for what happens to nodes from outside the API. Each method acts at once, and throws {@code
 * BadInputException} for a node that does not exist.
 */
public interface Machines {
    /** Silences the node's kubelet: it renews no lease, writes nothing, and starts and stops no pod. */
    void fail(String node);

    /**
     * Lets the kubelet report the node Ready and catch up with its pods. A node that hung or was shut down boots, so its
     * containers have died and start afresh, as far as their restart policy allows.
     */
    void recover(String node);

    /** Whether the node has failed, hangs or is off, whatever the API shows. False for a node that does not exist. */
    boolean isDown(String node);

    /** Kills all containers of the node at once. Its kubelet returns after that time. */
    void reboot(String node, Duration downtime);

    /** Powers the node off until it {@linkplain #recover recovers}: gracefully, if its kubelet is so configured. */
    void shutdown(String node);

    /** Puts a pod's manifest into the node's folder of static pods, over any of that name. */
    void addStaticPod(String node, Document pod);

    /** Takes it away again. The name is that of the manifest, or of its mirror pod. */
    void removeStaticPod(String node, String name);

    /**
     * Sets a condition of the node, as the node problem detector does. It stays until it is set again. While {@code
     * DiskPressure}, {@code PIDPressure} or {@code MemoryPressure} is true, the kubelet refuses pods accordingly.
     *
     * @param status {@code True}, {@code False} or {@code Unknown}
     * @param reason empty for the usual one
     * @param message empty for the usual one
     */
    void setCondition(String node, String type, String status, String reason, String message);

    /** Adds a behaviour over all earlier ones. Containers that already run follow it, counting from now. */
    void add(Behaviour behaviour);

    /** The behaviours that no container has followed so far, as when a selector or an image is misspelt. */
    List<Behaviour> unusedBehaviours();
}

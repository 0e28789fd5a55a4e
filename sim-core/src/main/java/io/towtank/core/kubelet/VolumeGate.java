package io.towtank.core.kubelet;

/** Something that a pod's volumes wait for, such as their attachment. The pod stays in ContainerCreating meanwhile. */
interface VolumeGate {
    /**
     * Whether the pod must wait. The gate records its own events. It is asked again after {@link PodWorker#wake}, which
     * it calls when the wait may be over.
     */
    boolean holds(PodWorker worker);

    /** The pod's containers have stopped or never started, so its volumes are unmounted. */
    default void release(PodWorker worker) {}
}

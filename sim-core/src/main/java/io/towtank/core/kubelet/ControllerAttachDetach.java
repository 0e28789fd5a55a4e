package io.towtank.core.kubelet;

/** The service by which an attach-detach controller announces itself. Without one, no pod waits for an attachment. */
public interface ControllerAttachDetach {
    /** From now on kubelets start a pod only when each of its disks has a VolumeAttachment to their node. */
    void enable();
}

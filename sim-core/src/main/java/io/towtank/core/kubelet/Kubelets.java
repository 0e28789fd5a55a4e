package io.towtank.core.kubelet;

/** What a cloud needs of the kubelets to turn its machines into nodes. */
public interface Kubelets {
    /** Reads the group's kubelet settings, resources and static pods, and throws if they are wrong. */
    NodeBootstrap bootstrap(NodeGroup group);

    /** Starts or stops the node's kubelet at once, according to whether the node is in the API. */
    void sync(String node);
}

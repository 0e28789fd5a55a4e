package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.List;

/** A possible scale-up: a number of new nodes in one group, and the pods that would fit them. */
public final class ExpansionOption {
    private final NodeGroup group;
    private final Node template;
    private final int nodeCount;
    private final List<Pod> pods;

    ExpansionOption(NodeGroup group, Node template, int nodeCount, List<Pod> pods) {
        this.group = group;
        this.template = template;
        this.nodeCount = nodeCount;
        this.pods = List.copyOf(pods);
    }

    public NodeGroup group() {
        return group;
    }

    /** The autoscaler expects each new node to look like this one. */
    public Node template() {
        return template;
    }

    /** How many nodes would be added, before balancing shares them among similar groups. */
    public int nodeCount() {
        return nodeCount;
    }

    /** The pending pods that those nodes would take, which may be only some. */
    public List<Pod> pods() {
        return pods;
    }

    @Override
    public String toString() {
        return nodeCount + " of " + group.name() + " for " + pods.size() + " pods";
    }
}

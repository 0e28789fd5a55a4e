package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.List;

/** One way to scale up: so many more nodes of one group would take these pods. */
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

    /** The group that would grow. */
    public NodeGroup group() {
        return group;
    }

    /** What the autoscaler expects each of the new nodes to look like. */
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

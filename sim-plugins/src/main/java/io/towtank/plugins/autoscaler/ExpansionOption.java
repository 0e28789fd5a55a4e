package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.List;

/**
 * One way to scale up: so many more nodes of one group would take these pods.
 *
 * @param template what the autoscaler expects each of the nodes to look like
 */
public record ExpansionOption(NodeGroup group, Node template, int nodeCount, List<Pod> pods) {
    public ExpansionOption {
        pods = List.copyOf(pods);
    }
}

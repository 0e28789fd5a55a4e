package io.towtank.plugins.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.NodeInfo;

/** How many nodes are cordoned or tainted, so that a plugin can drop out when none is. */
final class NodeCensus implements ClusterIndex {
    int cordoned;
    int hardTaints;
    int softTaints;

    static NodeCensus of(Cluster cluster) {
        return cluster.index(NodeCensus.class, unused -> new NodeCensus());
    }

    @Override
    public void nodeAdded(NodeInfo node) {
        count(node.node(), 1);
    }

    @Override
    public void nodeRemoved(NodeInfo node) {
        count(node.node(), -1);
    }

    private void count(Node node, int change) {
        cordoned += node.isUnschedulable() ? change : 0;
        for (Taint taint : node.taints()) {
            if (taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE) {
                softTaints += change;
            } else {
                hardTaints += change;
            }
        }
    }
}

package io.towtank.plugins.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.NodeInfo;

/** Counts the cordoned nodes and the taints, so that a plugin can be skipped when there are none. */
final class TaintCounts implements ClusterIndex {
    int cordoned;
    int hardTaints;
    int softTaints;

    static TaintCounts of(Cluster cluster) {
        return cluster.index(TaintCounts.class, unused -> new TaintCounts());
    }

    @Override
    public void nodeAdded(NodeInfo node) {
        count(node.node(), 1);
    }

    @Override
    public void nodeRemoved(NodeInfo node) {
        count(node.node(), -1);
    }

    @Override
    public boolean servesNodeFilters() {
        return false;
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

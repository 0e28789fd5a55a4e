package io.towtank.plugins.scheduler;

import io.towtank.core.model.Counts;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.NodeInfo;
import java.util.TreeMap;

/** Counts the placed pods of each priority, so that a pod that can preempt none of them searches no node. */
final class Priorities implements ClusterIndex {
    private final TreeMap<Integer, Integer> pods = new TreeMap<>();

    static Priorities of(Cluster cluster) {
        return cluster.index(Priorities.class, unused -> new Priorities());
    }

    boolean hasAnyBelow(int priority) {
        return !pods.isEmpty() && pods.firstKey() < priority;
    }

    @Override
    public void podAdded(Pod pod, NodeInfo node) {
        Counts.add(pods, pod.spec().priority(), 1);
    }

    @Override
    public void podRemoved(Pod pod, NodeInfo node) {
        Counts.add(pods, pod.spec().priority(), -1);
    }

    @Override
    public boolean countsAlike(Node before, Node after) {
        return true;
    }

    @Override
    public boolean servesNodeFilters() {
        return false;
    }
}

package io.towtank.plugins.controllers.replicaset;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.plugins.controllers.workload.DeletionCandidate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A ReplicaSet's pods in the order of their deletion. Upstream ranks them all anew for each sync, which makes a rollout
 * cost the square of its size. This comes to the same by ranking anew only the pods of the nodes that have changed.
 */
final class DeletionRanking {
    private final ReplicaSetPods own;
    private final List<ReplicaSetPods> related;
    private final Map<String, NodePodCounts> byNode = new HashMap<>();
    private final List<NodePodCounts> outdated = new ArrayList<>();
    private final Map<Key<Pod>, DeletionQueue.Entry> ranked = new HashMap<>();
    private Map<Key<Pod>, Pod> unranked = new LinkedHashMap<>();
    private final DeletionQueue queue = new DeletionQueue();
    private long changesWorthFollowing;

    /** Counts the related ReplicaSets' active pods on one node, and lists the ranked ones of this set. */
    private static final class NodePodCounts {
        final List<DeletionQueue.Entry> entries = new ArrayList<>();
        int siblings;
        boolean isOutdated;
    }

    /** The related sets are those of the same owner, this one among them; a set without an owner has none. */
    DeletionRanking(ReplicaSetPods own, List<ReplicaSetPods> related) {
        this.own = own;
        this.related = related;
        for (ReplicaSetPods set : sources()) {
            set.forEachActive(pod -> file(set, pod, 1));
            set.listeners.add(this);
        }
    }

    private List<ReplicaSetPods> sources() {
        List<ReplicaSetPods> sets = new ArrayList<>(related);
        if (!sets.contains(own)) {
            sets.add(own);
        }
        return sets;
    }

    boolean isAmong(List<ReplicaSetPods> sets) {
        return related.equals(sets);
    }

    /** Counts an active pod of one of the sets. The ranking is discarded once rebuilding it would be cheaper. */
    void count(ReplicaSetPods set, Pod pod, int sign) {
        file(set, pod, sign);
        if (own.active() == 0 || --changesWorthFollowing < 0) {
            close();
        }
    }

    void close() {
        sources().forEach(set -> set.listeners.remove(this));
        own.ranking = null;
    }

    private void file(ReplicaSetPods set, Pod pod, int sign) {
        DeletionQueue.Entry gone = set == own && sign < 0 ? ranked.remove(pod.key()) : null;
        if (gone != null) {
            queue.remove(gone);
        } else if (set == own && sign > 0) {
            unranked.put(pod.key(), pod);
        } else if (set == own) {
            unranked.remove(pod.key());
        }
        // All unscheduled pods have the same rank, so their number does not matter.
        if (!pod.isBound() || (set == own && !related.contains(own))) {
            return;
        }
        NodePodCounts counts = byNode.computeIfAbsent(pod.nodeName(), unseen -> new NodePodCounts());
        counts.siblings += sign;
        if (gone != null) {
            counts.entries.remove(gone);
        }
        if (counts.siblings == 0) {
            byNode.remove(pod.nodeName());
        }
        if (!counts.isOutdated && !counts.entries.isEmpty()) {
            counts.isOutdated = true;
            outdated.add(counts);
        }
    }

    /** Returns the pods to delete next. They do not lower one another's rank, so a node can be emptied. */
    List<Pod> first(int count, long now) {
        changesWorthFollowing = 0;
        for (ReplicaSetPods set : sources()) {
            changesWorthFollowing += 4L * set.active();
        }
        for (NodePodCounts counts : outdated) {
            counts.isOutdated = false;
            for (DeletionQueue.Entry entry : counts.entries) {
                queue.setSiblings(entry, counts.siblings);
            }
        }
        outdated.clear();
        for (Pod pod : unranked.values()) {
            NodePodCounts counts = related.contains(own) ? byNode.get(pod.nodeName()) : null;
            DeletionQueue.Entry entry =
                    queue.add(DeletionCandidate.ranked(pod, counts == null ? 0 : counts.siblings), now);
            ranked.put(pod.key(), entry);
            if (counts != null) {
                counts.entries.add(entry);
            }
        }
        // Clearing would cost as much as the table is large, and it once held every pod.
        unranked = new LinkedHashMap<>();
        return queue.first(count, now);
    }
}

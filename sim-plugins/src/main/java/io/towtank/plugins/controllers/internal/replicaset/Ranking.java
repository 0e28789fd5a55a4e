package io.towtank.plugins.controllers.internal.replicaset;

import io.towtank.core.api.View;
import io.towtank.core.model.Pod;
import io.towtank.plugins.controllers.internal.workload.Victim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * A ReplicaSet's pods in the order of their deletion. Upstream ranks them anew for each sync. A large set keeps its
 * ranking until a sixteenth of it is used up, since a rollout would otherwise cost the square of its size; meanwhile it
 * sees its own deletions, but not its pods' ageing or what related sets do.
 */
final class Ranking {
    private static final int MOST_RANKED_EACH_TIME = 1000;

    private final Map<String, Integer> siblings = new HashMap<>();
    private final PriorityQueue<Victim> heap;
    private int allowance;

    /** The related sets are those of the same owner, this one among them. */
    Ranking(Replicas own, List<Replicas> related, long now) {
        related.forEach(set -> set.forEachActive(pod -> siblings.merge(pod.nodeName(), 1, Integer::sum)));
        // Unscheduled pods are all one another's siblings, so their number decides nothing.
        siblings.remove("");
        PriorityQueue<Victim> all = new PriorityQueue<>(own.active() + 1, Victim.order(now));
        own.forEachActive(pod -> all.add(Victim.ranked(pod, siblings.getOrDefault(pod.nodeName(), 0))));
        heap = all;
        allowance = own.active() > MOST_RANKED_EACH_TIME ? own.active() / 16 : 0;
    }

    boolean isUsedUp() {
        return allowance <= 0;
    }

    /** The next victims. They do not lower one another's rank, so a node can be emptied. */
    List<Pod> take(int count, View<Pod> view) {
        List<Pod> victims = new ArrayList<>(count);
        while (victims.size() < count && !heap.isEmpty()) {
            Victim next = heap.remove();
            Pod pod = view.get(next.pod().key());
            int onNode = siblings.getOrDefault(next.pod().nodeName(), 0);
            if (pod == null || !pod.equals(next.pod())) {
                continue;
            }
            if (onNode == next.siblings()) {
                victims.add(pod);
            } else {
                heap.add(Victim.ranked(pod, onNode));
            }
        }
        victims.forEach(pod -> siblings.computeIfPresent(pod.nodeName(), (node, onNode) -> onNode - 1));
        allowance -= count;
        return victims;
    }
}

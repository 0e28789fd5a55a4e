package io.towtank.plugins.controllers.workload;

import io.towtank.core.model.Container;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.util.Comparator;
import java.util.List;

/**
 * A pod with what decides how soon it is deleted when its owner has too many.
 *
 * @param stage unscheduled before scheduled, then Pending before Unknown before Running, then unready before Ready
 * @param siblings how many related pods are on its node, itself included
 */
public record DeletionCandidate(
        Pod pod, int stage, int cost, int siblings, long readySince, int restarts, int sidecarRestarts) {
    private static final String DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";

    /** Ranks a pod as a ReplicaSet does. */
    public static DeletionCandidate ranked(Pod pod, int siblings) {
        Object cost = pod.meta().annotations().get(DELETION_COST);
        boolean valid = cost instanceof String text && text.matches("-?[0-9]{1,10}");
        return of(pod, valid ? (int) Long.parseLong(String.valueOf(cost)) : 0, siblings);
    }

    /** Ranks a pod as a Job does, without deletion cost or siblings. */
    public static DeletionCandidate plain(Pod pod) {
        return of(pod, 0, 0);
    }

    private static DeletionCandidate of(Pod pod, int cost, int siblings) {
        int phase = pod.phase() == Phase.PENDING ? 0 : pod.phase() == Phase.UNKNOWN ? 2 : 4;
        int stage = (pod.isBound() ? 8 : 0) + phase + (pod.isReady() ? 1 : 0);
        int restarts = 0;
        for (ContainerStatus container : pod.status().containers()) {
            restarts = Math.max(restarts, container.restartCount());
        }
        int sidecarRestarts = 0;
        List<ContainerStatus> statuses = pod.status().initContainers();
        for (int i = 0;
                i < Math.min(statuses.size(), pod.spec().initContainers().size());
                i++) {
            if (pod.spec().initContainers().get(i).role() != Container.Role.INIT) {
                sidecarRestarts = Math.max(sidecarRestarts, statuses.get(i).restartCount());
            }
        }
        return new DeletionCandidate(pod, stage, cost, siblings, Readiness.since(pod), restarts, sidecarRestarts);
    }

    /**
     * A Job's order, the first to go first, in which ages compare exactly. Upstream leaves full ties to the order of a map;
     * here the UIDs, which come from the seed, stand in for that.
     */
    public static Comparator<DeletionCandidate> plainOrder() {
        return Comparator.comparingInt(DeletionCandidate::stage)
                .thenComparing(DeletionCandidate::readySince, Comparator.reverseOrder())
                .thenComparingInt(victim -> -victim.restarts)
                .thenComparingInt(victim -> -victim.sidecarRestarts)
                .thenComparing(victim -> victim.pod.meta().creationTime(), Comparator.reverseOrder())
                .thenComparing(victim -> victim.pod.uid());
    }
}

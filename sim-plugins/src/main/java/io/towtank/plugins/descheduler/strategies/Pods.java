package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Holds the pod helpers that several strategies share. */
final class Pods {
    static final String PREFER_NO_EVICTION = "descheduler.alpha.kubernetes.io/prefer-no-eviction";

    /** Orders by rising priority, then QoS class from BestEffort, and puts pods that prefer no eviction last. */
    static final Comparator<Pod> EVICTION_ORDER = Comparator.<Pod>comparingInt(
                    pod -> pod.spec().priority())
            .thenComparing(pod -> pod.spec().qosClass())
            .thenComparing(pod -> pod.meta().annotations().has(PREFER_NO_EVICTION));

    /** Ages are capped at a century, so that a time plus an age fits a {@code long}. */
    private static final long MAX_AGE_SECONDS = 100L * 365 * 86_400;

    private Pods() {}

    static long timeAtAge(Pod pod, long seconds) {
        return pod.meta().creationTime() + Times.seconds(Math.min(seconds, MAX_AGE_SECONDS));
    }

    static boolean hasOwnerOfKind(Pod pod, List<String> kinds) {
        for (Owner owner : pod.meta().owners()) {
            if (kinds.contains(owner.kind())) {
                return true;
            }
        }
        return false;
    }

    static List<ContainerStatus> containerStatuses(Pod pod, boolean withInit) {
        if (!withInit || pod.status().initContainers().isEmpty()) {
            return pod.status().containers();
        }
        List<ContainerStatus> all = new ArrayList<>(pod.status().containers());
        all.addAll(pod.status().initContainers());
        return all;
    }

    /** Whether the pod's phase, or the waiting reason of one of its containers, is among the states. */
    static boolean hasState(Pod pod, List<String> states, boolean withInit) {
        for (ContainerStatus container : containerStatuses(pod, withInit)) {
            if (container.state() instanceof ContainerState.Waiting waiting && states.contains(waiting.reason())) {
                return true;
            }
        }
        return states.contains(pod.phase().toString());
    }
}

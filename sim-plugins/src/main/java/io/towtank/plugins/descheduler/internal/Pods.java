package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** What several strategies ask about a pod. */
final class Pods {
    static final String PREFER_NO_EVICTION = "descheduler.alpha.kubernetes.io/prefer-no-eviction";

    /** Low priority first; then BestEffort, Burstable, Guaranteed; then those that would rather stay. */
    static final Comparator<Pod> RANK = Comparator.<Pod>comparingInt(
                    pod -> pod.spec().priority())
            .thenComparing(pod -> pod.spec().qosClass())
            .thenComparing(pod -> pod.meta().annotations().has(PREFER_NO_EVICTION));

    /** A century, which keeps the sum of a time and an age inside a {@code long}. */
    private static final long LONGEST_AGE_SECONDS = 100L * 365 * 86_400;

    private Pods() {}

    /** The time at which the pod is that many seconds old. */
    static long atAge(Pod pod, long seconds) {
        return pod.meta().creationTime() + Times.seconds(Math.min(seconds, LONGEST_AGE_SECONDS));
    }

    static boolean hasOwnerOfKind(Pod pod, List<String> kinds) {
        for (Owner owner : pod.meta().owners()) {
            if (kinds.contains(owner.kind())) {
                return true;
            }
        }
        return false;
    }

    /** The statuses of the main containers, and on request of the init containers. */
    static List<ContainerStatus> statuses(Pod pod, boolean withInit) {
        if (!withInit || pod.status().initContainers().isEmpty()) {
            return pod.status().containers();
        }
        List<ContainerStatus> all = new ArrayList<>(pod.status().containers());
        all.addAll(pod.status().initContainers());
        return all;
    }

    /** Whether the pod's phase, or the reason that one of its containers waits for, is among the states. */
    static boolean isIn(Pod pod, List<String> states, boolean withInit) {
        for (ContainerStatus container : statuses(pod, withInit)) {
            if (container.state() instanceof ContainerState.Waiting waiting && states.contains(waiting.reason())) {
                return true;
            }
        }
        return states.contains(pod.phase().toString());
    }
}

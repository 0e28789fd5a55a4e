package io.towtank.plugins.karpenter;

import io.towtank.core.model.Condition;
import io.towtank.core.model.HostPort;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import java.util.List;

/** The classes into which Karpenter sorts pods. */
final class Pods {
    private Pods() {}

    /** Whether the scheduler has found no node for it, and Karpenter may find one. */
    static boolean isProvisionable(Pod pod) {
        if (pod.isBound() || !pod.isActive() || isTiedToNode(pod)) {
            return false;
        }
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        return scheduled != null
                && scheduled.reason().equals("Unschedulable")
                && pod.status().nominatedNodeName().isEmpty();
    }

    /** Whether it needs another node when its own goes. A StatefulSet replaces a pod only once that is gone. */
    static boolean isReschedulable(Pod pod) {
        return (pod.isActive() || (pod.isTerminating() && pod.isControlledBy(Kind.STATEFUL_SET))) && !isTiedToNode(pod);
    }

    /** Whether a drain waits for it to go. */
    static boolean isDrainable(Pod pod) {
        return !pod.isFinished()
                && !pod.isMirror()
                && !KarpenterApi.DISRUPTED.isToleratedBy(pod.spec().tolerations());
    }

    static boolean isEvictable(Pod pod) {
        return pod.isActive() && isDrainable(pod) && !KarpenterApi.hasDoNotDisrupt(pod);
    }

    static boolean isDaemon(Pod pod) {
        return pod.isControlledBy(Kind.DAEMON_SET);
    }

    private static boolean isTiedToNode(Pod pod) {
        return isDaemon(pod) || pod.isMirror();
    }

    static boolean fits(Resources requests, Resources room) {
        if (requests.cpu() > room.cpu()
                || requests.memory() > room.memory()
                || requests.pods() > room.pods()
                || requests.ephemeralStorage() > room.ephemeralStorage()) {
            return false;
        }
        List<String> others = requests.otherNames();
        for (int i = 0; i < others.size(); i++) {
            if (requests.get(others.get(i)) > room.get(others.get(i))) {
                return false;
            }
        }
        return true;
    }

    static boolean portsConflict(List<HostPort> wanted, List<HostPort> taken) {
        return !wanted.isEmpty()
                && wanted.stream().anyMatch(port -> taken.stream().anyMatch(port::conflictsWith));
    }
}

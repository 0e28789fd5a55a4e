package io.towtank.core.availability.ledger;

import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest version of a pod, and the accounts in which it is counted. */
final class TrackedPod {
    Pod pod;
    TrackedWorkload workload;
    LabelGroup group;

    Ledger.@Nullable Host host;

    List<CpuLoad.Share> shares = List.of();
    boolean serves;
    boolean active;

    /** Its machine has restarted, and the API still shows the status from before. */
    boolean stale;

    TrackedPod(Pod pod, TrackedWorkload workload, LabelGroup group) {
        this.pod = pod;
        this.workload = workload;
        this.group = group;
    }

    /** Whether the cluster ends it, by eviction, preemption or the loss of its node. */
    boolean isDisrupted() {
        return pod.status().conditions().isTrue(Condition.DISRUPTION_TARGET) && !pod.isMirror();
    }

    /** Whether its node ended it without the condition of a disruption: for a limit that it passed, or by a reboot. */
    boolean wasKilled() {
        if (pod.isTerminating()) {
            return false;
        }
        return pod.status().reason().equals("Evicted")
                || pod.status().containers().stream()
                        .anyMatch(each -> each.state() instanceof ContainerState.Terminated ended
                                && (ended.reason().equals("OOMKilled")
                                        || ended.reason().equals("Unknown")));
    }

    /** Whether it has finished by itself. Its sidecars may still be stopping. */
    boolean isDone() {
        List<ContainerStatus> containers = pod.status().containers();
        boolean ended = pod.isFinished()
                || (!pod.isReady()
                        && !containers.isEmpty()
                        && containers.stream().allMatch(each -> each.state() instanceof ContainerState.Terminated)
                        && !pod.specFields().string("restartPolicy", "Always").equals("Always"));
        return ended && !pod.isTerminating() && !isDisrupted();
    }
}

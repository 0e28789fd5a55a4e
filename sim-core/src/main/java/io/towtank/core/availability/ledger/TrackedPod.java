package io.towtank.core.availability.ledger;

import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The latest version of a pod, and the accounts in which it is counted. */
final class TrackedPod {
    Pod pod;
    TrackedWorkload workload;
    LabelGroup group;
    Hosts.@Nullable Host host;
    LinkedBag.@Nullable Link<TrackedPod> onHost;
    private LinkedBag.Link<TrackedPod> inWorkload;
    private LinkedBag.Link<TrackedPod> inGroup;

    List<CpuLoad.Share> shares = List.of();
    boolean serves;
    boolean active;

    /** Its machine has restarted, and the API still shows the status from before. */
    boolean stale;

    TrackedPod(Pod pod, TrackedWorkload workload, LabelGroup group) {
        this.pod = pod;
        join(workload, group);
    }

    void join(TrackedWorkload newWorkload, LabelGroup newGroup) {
        workload = newWorkload;
        group = newGroup;
        inWorkload = workload.members.add(this);
        inGroup = group.pods.add(this);
    }

    void leave() {
        inWorkload.remove();
        inGroup.remove();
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
        if (pod.isReady() && !pod.isFinished()) {
            return false;
        }
        List<ContainerStatus> containers = pod.status().containers();
        boolean ended = pod.isFinished()
                || (!containers.isEmpty()
                        && containers.stream().allMatch(each -> each.state() instanceof ContainerState.Terminated)
                        && !pod.specFields().string("restartPolicy", "Always").equals("Always"));
        return ended && !pod.isTerminating() && !isDisrupted();
    }
}

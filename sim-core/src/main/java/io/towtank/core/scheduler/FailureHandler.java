package io.towtank.core.scheduler;

import io.towtank.core.api.Call;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reports a failed attempt to the API server, and requeues the pod. */
final class FailureHandler {
    private final PluginHost host;
    private final SchedulingQueue queue;

    FailureHandler(PluginHost host, SchedulingQueue queue) {
        this.host = host;
        this.queue = queue;
    }

    /**
     * Requeues the pod, and writes its event and condition.
     *
     * @param reason that of the condition
     * @param rejectors none when the pod is to retry by itself
     * @param nomination empty for none
     * @return the call that writes the status, unless that is as it should be
     */
    @Nullable
    Call<Pod> failed(
            PendingPod pending, String reason, String message, List<PluginInstance> rejectors, String nomination) {
        Pod pod = pending.pod;
        pending.profile.events.warning(pod.key(), "FailedScheduling", () -> message);
        if (!nomination.equals(host.cluster().nominationOf(pod))) {
            host.cluster().nominate(pod, nomination);
        }
        queue.failed(pending, rejectors);
        boolean isPlain = reason.equals(SchedulingCycle.UNSCHEDULABLE) && nomination.isEmpty();
        if (isPlain && message.equals(pending.shownMessage)) {
            return null;
        }
        Condition old = pod.status().conditions().get(Condition.POD_SCHEDULED);
        if (old != null
                && old.reason().equals(reason)
                && old.message().equals(message)
                && pod.status().nominatedNodeName().equals(nomination)) {
            pending.shownMessage = isPlain ? message : null;
            return null;
        }
        Condition condition = Condition.of(
                Condition.POD_SCHEDULED, false, reason, message, host.context().now());
        return host.api()
                .patch(
                        pod,
                        current -> current.isBound()
                                ? current
                                : current.withStatus(current.status()
                                        .withCondition(condition)
                                        .withNominatedNodeName(nomination)));
    }

    /** Requeues the unschedulable pods that may fit now that an assumed or nominated pod has left the node. */
    void roomFreed(Pod pod, String nodeName, Predicate<Pod> among) {
        queue.changed(Kind.POD, pod.withNodeName(nodeName), null, among);
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.model.Condition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod is stopped. The reason and message show only if it ends as Failed.
 *
 * @param disruption the message of its {@code DisruptionTarget} condition, or empty for none
 * @param alwaysFails whether it fails even if its containers exit 0
 */
record StopReason(String reason, String message, String disruption, boolean alwaysFails) {
    static final StopReason PLAIN = new StopReason("", "", "", false);
    static final StopReason DEADLINE = new StopReason(
            "DeadlineExceeded", "Pod was active on the node longer than the specified deadline", "", true);
    static final StopReason PREEMPTED = new StopReason(
            "Preempting",
            "Preempted in order to admit critical pod",
            "Pod was preempted by Kubelet to accommodate a critical pod.",
            false);

    private static final String SHUTDOWN_MESSAGE = "Pod was terminated in response to imminent node shutdown.";

    /** Unlike the others, it shows on a pod that ends as Succeeded too. */
    static final StopReason SHUTDOWN = new StopReason("Terminated", SHUTDOWN_MESSAGE, SHUTDOWN_MESSAGE, false);

    static StopReason evicted(String message) {
        return new StopReason("Evicted", message, message, false);
    }

    /** An eviction for the pod's own storage limit is no disruption. */
    static StopReason overLimit(String message) {
        return new StopReason("Evicted", message, "", false);
    }

    @Nullable
    Condition condition(long now) {
        return disruption.isEmpty()
                ? null
                : Condition.of(Condition.DISRUPTION_TARGET, true, "TerminationByKubelet", disruption, now);
    }

    /** Written out, because linking a record's own slows every start. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StopReason that
                && reason.equals(that.reason)
                && message.equals(that.message)
                && disruption.equals(that.disruption)
                && alwaysFails == that.alwaysFails;
    }

    @Override
    public int hashCode() {
        return Objects.hash(reason, message, disruption, alwaysFails);
    }
}

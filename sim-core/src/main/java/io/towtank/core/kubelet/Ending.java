package io.towtank.core.kubelet;

import io.towtank.core.model.Condition;
import org.jspecify.annotations.Nullable;

/**
 * Why a pod is stopped. The reason and message show only if it ends as Failed.
 *
 * @param disruption the message of its {@code DisruptionTarget} condition, or empty for none
 * @param alwaysFails whether it fails even if its containers exit 0
 */
record Ending(String reason, String message, String disruption, boolean alwaysFails) {
    static final Ending PLAIN = new Ending("", "", "", false);
    static final Ending DEADLINE =
            new Ending("DeadlineExceeded", "Pod was active on the node longer than the specified deadline", "", true);
    static final Ending PREEMPTED = new Ending(
            "Preempting",
            "Preempted in order to admit critical pod",
            "Pod was preempted by Kubelet to accommodate a critical pod.",
            false);

    static Ending evicted(String message) {
        return new Ending("Evicted", message, message, false);
    }

    @Nullable
    Condition condition(long now) {
        return disruption.isEmpty()
                ? null
                : Condition.of(Condition.DISRUPTION_TARGET, true, "TerminationByKubelet", disruption, now);
    }
}

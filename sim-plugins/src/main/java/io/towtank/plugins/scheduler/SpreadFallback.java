package io.towtank.plugins.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.FeatureGates;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Provisioning;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.Hints;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Implements KEP-3990: a hard spread constraint turns soft for a pod that meets one of its {@code fallbackCriteria}.
 *
 * <p>The KEP is not approved. This is how Towtank reads the points that its review of October 2025 left open:
 *
 * <ul>
 *   <li>The criterion is {@code ScaleUpFailed} or {@code NodeProvisioningFailed}, and the condition {@code
 *       TriggeredScaleUp} or {@code NodeProvisioningInProgress}. Both names are read, and the newer is written.
 *   <li>Any one of several criteria is enough.
 *   <li>The condition's value {@code False} causes the fallback. The autoscaler writes it when no option is left, and
 *       writes {@code True} when a scale-up starts for the pod, which makes the constraint hard again.
 *   <li>The autoscaler falls back too, in a second round after {@code False}.
 *   <li>The time-out is off when unset, and counts from when {@code PodScheduled} turned {@code False}. It also runs
 *       while the condition is {@code True}, since an autoscaler may die after writing that.
 *   <li>A {@code nominatedNodeName} hides a failed preemption, whoever set it. A pod that was only gated has not failed.
 * </ul>
 *
 * <p>The design has a flaw, which is kept: the plugin cannot see which plugin refused the pod. So a criterion that is met
 * for another reason, such as no CPU anywhere, relaxes the spread too.
 */
final class SpreadFallback {
    private static final String FIELD = "fallbackCriteria";
    private static final String PREEMPTION_FAILED = "PreemptionFailed";

    private final ActorContext context;
    private final boolean enabled;
    private final @Nullable Duration timeout;

    SpreadFallback(ActorContext context, Optional<Duration> scaleupTimeout) {
        this.context = context;
        this.enabled = context.service(FeatureGates.class).isEnabled(FeatureGates.SPREAD_FALLBACK);
        this.timeout = scaleupTimeout.orElse(null);
        if (timeout != null && !enabled) {
            warnOf("scaleupTimeout");
        }
    }

    /** Whether the pod's constraints depend on its status and on the clock. */
    boolean appliesTo(Pod pod) {
        List<SpreadConstraint> constraints = pod.spec().spreadConstraints();
        for (int i = 0; i < constraints.size(); i++) {
            if (constraints.get(i).fields().has(FIELD)) {
                if (!enabled) {
                    warnOf(FIELD);
                }
                return enabled;
            }
        }
        return false;
    }

    /** As {@link #appliesTo}, but without the warning that the feature gate is off. */
    boolean mayRelax(Pod pod) {
        return enabled && appliesTo(pod);
    }

    /** Whether the constraint has fallen back for that pod. */
    boolean relaxes(SpreadConstraint constraint, Pod pod) {
        if (!enabled) {
            return false;
        }
        // Validation ensures that any other criterion is one of the two names for failed provisioning.
        for (String criterion : constraint.fields().strings(FIELD)) {
            if (criterion.equals(PREEMPTION_FAILED) ? preemptionFailed(pod) : provisioningFailed(pod)) {
                return true;
            }
        }
        return false;
    }

    void hints(Hints hints) {
        if (enabled) {
            hints.onOwnChange((before, after) -> after.spec().spreadConstraints().stream()
                    .anyMatch(constraint -> relaxes(constraint, after) && !relaxes(constraint, before)));
            hints.onTime(pod -> awaitsProvisioning(pod) ? timesOutAt(pod) : Times.NEVER);
        }
    }

    private static boolean awaitsProvisioning(Pod pod) {
        return pod.spec().spreadConstraints().stream()
                .flatMap(constraint -> constraint.fields().strings(FIELD).stream())
                .anyMatch(criterion -> !criterion.equals(PREEMPTION_FAILED));
    }

    private static boolean preemptionFailed(Pod pod) {
        return failedScheduling(pod) != null && pod.status().nominatedNodeName().isEmpty();
    }

    private boolean provisioningFailed(Pod pod) {
        long deadline = timesOutAt(pod);
        return Provisioning.hasFailed(pod) || (deadline != Times.NEVER && deadline <= context.now());
    }

    private long timesOutAt(Pod pod) {
        Condition failedScheduling = failedScheduling(pod);
        return timeout == null || failedScheduling == null
                ? Times.NEVER
                : Math.max(0, failedScheduling.since()) + timeout.toNanos();
    }

    /** A pod that was held by a scheduling gate has the condition too, but has not been tried. */
    private static @Nullable Condition failedScheduling(Pod pod) {
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        return scheduled != null
                        && scheduled.status().equals("False")
                        && !scheduled.reason().equals("SchedulingGated")
                ? scheduled
                : null;
    }

    private void warnOf(String field) {
        context.mistake(
                "gate-off",
                field + " has no effect: it is a proposal (KEP-3990) that needs the feature gate "
                        + FeatureGates.SPREAD_FALLBACK);
    }
}

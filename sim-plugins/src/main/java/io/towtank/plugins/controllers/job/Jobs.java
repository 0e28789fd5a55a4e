package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import org.jspecify.annotations.Nullable;

/** What the controllers here read off a Job and its pods. */
final class Jobs {
    /** Holds a pod in the API until its Job has counted it. */
    static final String FINALIZER = "batch.kubernetes.io/job-tracking";

    static final String INDEX = "batch.kubernetes.io/job-completion-index";
    static final String COMPLETE = "Complete";
    static final String FAILED = "Failed";

    private Jobs() {}

    /** The condition that says how the Job ended, if it has. */
    static @Nullable Condition end(Unstructured job) {
        Conditions conditions = job.conditions();
        return conditions.isTrue(COMPLETE)
                ? conditions.get(COMPLETE)
                : conditions.isTrue(FAILED) ? conditions.get(FAILED) : null;
    }

    static boolean isTracked(Pod pod) {
        return pod.meta().finalizers().contains(FINALIZER);
    }

    static Pod tracked(Pod pod) {
        return pod.withMeta(pod.meta().withFinalizer(FINALIZER));
    }

    static Pod untracked(Pod pod) {
        return pod.withMeta(pod.meta().withoutFinalizer(FINALIZER));
    }

    /** The count in that annotation of the pod, or -1. */
    static int number(Pod pod, String annotation) {
        try {
            return pod.meta().annotations().get(annotation) instanceof String text ? Integer.parseInt(text) : -1;
        } catch (NumberFormatException notANumber) {
            return -1;
        }
    }

    /** When a pod ended: its last container's exit, or else when it turned unready, was deleted, or was made. */
    static long endOf(Pod pod) {
        long last = Times.NEVER;
        for (ContainerStatus container : pod.status().containers()) {
            if (!(container.state() instanceof ContainerState.Terminated exit)) {
                last = Times.NEVER;
                break;
            }
            last = Math.max(last, exit.finishedAt());
        }
        Condition ready = pod.status().conditions().get(Condition.READY);
        if (last == Times.NEVER && ready != null && !ready.isTrue()) {
            last = ready.since();
        }
        if (last == Times.NEVER && pod.isTerminating()) {
            last = pod.meta().deletionTime() - Times.seconds(pod.meta().deletionGraceSeconds());
        }
        return last == Times.NEVER ? pod.meta().creationTime() : last;
    }
}

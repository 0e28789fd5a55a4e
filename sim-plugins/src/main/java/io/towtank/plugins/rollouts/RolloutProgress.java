package io.towtank.plugins.rollouts;

import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Works out a Rollout's conditions and phase, and keeps its progress deadline. */
final class RolloutProgress {
    private static final String PROGRESSING = "Progressing";
    private static final String UPDATED = "lastUpdateTime";
    private static final String ABORTED = "RolloutAborted";
    private static final String PAUSED = "RolloutPaused";
    private static final String TIMED_OUT = "ProgressDeadlineExceeded";

    private final RolloutSync rollout;
    private final long now;
    private final boolean paused;
    private final boolean completed;
    private Conditions conditions;

    RolloutProgress(RolloutSync rollout) {
        this.rollout = rollout;
        this.now = Times.truncate(rollout.sync.now());
        this.paused =
                rollout.spec.paused() || !rollout.status.list("pauseConditions").isEmpty();
        this.completed = rollout.sets.current.hash.equals(rollout.status.get("stableRS"));
        this.conditions = Conditions.of(rollout.before);
    }

    Fields status(boolean waits) {
        boolean healthy = isHealthy();
        noteProgress(healthy, waits);
        boolean available = count("availableReplicas") >= rollout.spec.replicas();
        set(
                "Healthy",
                healthy && !paused,
                "RolloutHealthy",
                healthy && !paused ? "Rollout is healthy" : "Rollout is not healthy");
        set(
                "Available",
                available,
                "AvailableReason",
                available ? "Rollout has minimum availability" : "Rollout does not have minimum availability");
        set("Completed", completed, "RolloutCompleted", "RolloutCompleted");
        if (paused || conditions.get("Paused") != null) {
            set("Paused", paused, PAUSED, "Rollout is paused");
        }
        Fields status = conditions.into(rollout.status);
        status = rollout.isAborted() ? status.withDefault("abortedAt", Times.format(now)) : status.without("abortedAt");
        boolean restarting = !Objects.equals(rollout.spec.fields().get("restartAt"), status.get("restartedAt"))
                && rollout.spec.fields().has("restartAt");
        String phase = List.of(ABORTED, TIMED_OUT).contains(reason())
                ? "Degraded"
                : paused ? "Paused" : healthy && !restarting ? "Healthy" : PROGRESSING;
        return (phase.equals(status.get("phase")) ? status : status.without("message")).with("phase", phase);
    }

    private int count(String field) {
        return rollout.status.integer(field, 0);
    }

    private boolean isHealthy() {
        int replicas = rollout.spec.replicas();
        boolean oldPodsMayStay = !rollout.spec.isCanary() || rollout.spec.routesTraffic();
        return completed
                && count("updatedReplicas") == replicas
                && rollout.sets.current.available == replicas
                && (oldPodsMayStay || count("replicas") == replicas);
    }

    private void noteProgress(boolean healthy, boolean waits) {
        String set = "ReplicaSet \"" + rollout.sets.current.set.name() + "\" ";
        if (rollout.isAborted()) {
            noteAbort("");
        } else if (healthy) {
            set(PROGRESSING, true, "NewReplicaSetAvailable", set + "has successfully progressed.");
        } else if (paused && !completed) {
            put(PROGRESSING, "Unknown", PAUSED, "Rollout is paused", false);
        } else {
            if (hasProgressed()
                    || List.of("", ABORTED, PAUSED, "NewReplicaSetAvailable").contains(reason())) {
                put(PROGRESSING, "True", "ReplicaSetUpdated", set + "is progressing.", true);
            }
            boolean retiring = rollout.sets.others.stream().anyMatch(member -> member.size > 0 && member.hasDeadline());
            if (!waits && !paused && !retiring && isOverdue()) {
                set(PROGRESSING, false, TIMED_OUT, set + "has timed out progressing.");
                if (!completed && rollout.spec.fields().bool("progressDeadlineAbort", false)) {
                    rollout.status = rollout.status.with("abort", true);
                    noteAbort(": " + set + "has timed out progressing.");
                }
            }
        }
    }

    private void noteAbort(String why) {
        rollout.unpause();
        if (!reason().equals(ABORTED)) {
            String message = "Rollout aborted update to revision " + rollout.sets.current.revision + why;
            set(PROGRESSING, false, ABORTED, message);
            rollout.sync.warning(ABORTED, () -> message);
        }
    }

    private boolean isOverdue() {
        long deadline = Times.seconds(rollout.spec.fields().number("progressDeadlineSeconds", 600));
        long updated =
                Objects.requireNonNull(conditions.get(PROGRESSING)).other().time(UPDATED);
        return reason().equals(TIMED_OUT) || rollout.hasCome(Math.max(0, updated) + deadline + Times.SECOND);
    }

    private boolean hasProgressed() {
        Fields before = rollout.before;
        return Stream.of(
                                "updatedReplicas",
                                "currentPodHash",
                                "stableRS",
                                "currentStepIndex",
                                "currentStepHash",
                                "blueGreen")
                        .anyMatch(field -> !Objects.equals(before.get(field), rollout.status.get(field)))
                || count("replicas") < before.integer("replicas", 0)
                || count("readyReplicas") > before.integer("readyReplicas", 0)
                || count("availableReplicas") > before.integer("availableReplicas", 0);
    }

    private String reason() {
        Condition progressing = conditions.get(PROGRESSING);
        return progressing == null ? "" : progressing.reason();
    }

    private void set(String type, boolean status, String reason, String message) {
        put(type, status ? "True" : "False", reason, message, false);
    }

    /** @param renew whether to note the time even if the condition says the same as before */
    private void put(String type, String status, String reason, String message, boolean renew) {
        Condition old = conditions.get(type);
        boolean stays = old != null && old.status().equals(status);
        if (renew || old == null || !stays || !old.reason().equals(reason)) {
            long since = old != null && stays ? old.since() : now;
            conditions = conditions.with(
                    new Condition(type, status, reason, message, since, Fields.EMPTY).withTime(UPDATED, now));
        }
    }
}

package io.towtank.plugins.controllers.deployment;

import io.towtank.core.api.Reply;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Sync;

/** A Deployment's status as one sync works it out: the counts, and the conditions that tell how the rollout goes. */
final class Progress {
    private static final String PROGRESSING = "Progressing";
    private static final String FAILURE = "ReplicaFailure";
    private static final String COMPLETE = "NewReplicaSetAvailable";
    private static final String TIMED_OUT = "ProgressDeadlineExceeded";
    private static final String PAUSED = "DeploymentPaused";
    private static final String UPDATED_AT = "lastUpdateTime";

    private final Sync sync;
    private final ReplicaSets sets;
    private final DeploymentSpec spec;
    private final Fields before;
    private final int replicas;
    private final int updated;
    private final int ready;
    private final int available;
    private Conditions conditions;

    Progress(Sync sync, ReplicaSets sets) {
        this.sync = sync;
        this.sets = sets;
        this.spec = sets.spec;
        this.before = sync.owner().status();
        this.conditions = sync.owner().conditions();
        this.replicas = sets.total(member -> member.replicas);
        this.updated = sets.current == null ? 0 : sets.current.replicas;
        this.ready = sets.total(member -> member.ready);
        this.available = sets.total(member -> member.available);
    }

    boolean isComplete() {
        return updated == spec.replicas() && replicas == updated && available == updated;
    }

    /** Pausing stops the progress deadline, and resuming restarts it. */
    void notePause() {
        String reason = reason();
        if (spec.deadline() >= 0 && !reason.equals(TIMED_OUT) && spec.paused() != reason.equals(PAUSED)) {
            String message = spec.paused() ? "Deployment is paused" : "Deployment is resumed";
            put(PROGRESSING, "Unknown", spec.paused() ? PAUSED : "DeploymentResumed", message);
        }
    }

    void noteCreation(Reply<Unstructured> reply) {
        if (spec.deadline() < 0) {
            return;
        }
        if (reply.isOk()) {
            put(
                    PROGRESSING,
                    "True",
                    "NewReplicaSetCreated",
                    "Created new replica set \"" + reply.value().name() + "\"");
        } else if (!reason().equals("ReplicaSetCreateError")) {
            String message =
                    "Failed to create new replica set: " + reply.refusal().getMessage();
            put(PROGRESSING, "False", "ReplicaSetCreateError", message);
        }
    }

    /** Sets the Progressing condition, and requests a sync at the progress deadline. */
    void noteRollout() {
        copyFailure();
        String reason = reason();
        if (spec.deadline() < 0) {
            conditions = conditions.without(PROGRESSING);
        } else if (reason.equals(COMPLETE) && replicas == updated) {
            return;
        } else if (isComplete()) {
            if (!reason.equals(COMPLETE)) {
                put(PROGRESSING, "True", COMPLETE, subject() + " has successfully progressed.");
            }
        } else if (hasAdvanced()) {
            put(PROGRESSING, "True", "ReplicaSetUpdated", subject() + " is progressing.");
            sync.againAt(Times.truncate(sync.now()) + spec.deadline() + Times.SECOND);
        } else if (reason.isEmpty() && sets.current != null) {
            put(PROGRESSING, "True", "FoundNewReplicaSet", "Found new replica set \"" + sets.current.set.name() + "\"");
        } else if (!reason.equals(COMPLETE) && !reason.equals(TIMED_OUT)) {
            awaitDeadline();
        }
    }

    private void awaitDeadline() {
        Condition condition = conditions.get(PROGRESSING);
        if (condition == null) {
            return;
        }
        long deadline = Math.max(0, condition.other().time(UPDATED_AT)) + spec.deadline();
        if (deadline < sync.now()) {
            put(PROGRESSING, "False", TIMED_OUT, subject() + " has timed out progressing.");
        } else {
            sync.againAt(deadline + Times.SECOND);
        }
    }

    private boolean hasAdvanced() {
        int formerlyUpdated = before.integer("updatedReplicas", 0);
        return updated > formerlyUpdated
                || replicas - updated < before.integer("replicas", 0) - formerlyUpdated
                || ready > before.integer("readyReplicas", 0)
                || available > before.integer("availableReplicas", 0);
    }

    private void copyFailure() {
        Condition failure =
                sets.current == null ? null : sets.current.set.conditions().get(FAILURE);
        for (int i = 0; failure == null && i < sets.old.size(); i++) {
            failure = sets.old.get(i).set.conditions().get(FAILURE);
        }
        if (failure == null) {
            conditions = conditions.without(FAILURE);
        } else if (conditions.get(FAILURE) == null) {
            put(FAILURE, failure.status(), failure.reason(), failure.message());
        }
    }

    Fields status() {
        boolean enough = available >= spec.minAvailable();
        Condition known = conditions.get("Available");
        if (known == null || known.isTrue() != enough) {
            put(
                    "Available",
                    enough ? "True" : "False",
                    enough ? "MinimumReplicasAvailable" : "MinimumReplicasUnavailable",
                    enough ? "Deployment has minimum availability." : "Deployment does not have minimum availability.");
        }
        Fields counts = Fields.builder()
                .putUnlessZero("observedGeneration", sync.owner().meta().generation())
                .putUnlessZero("replicas", replicas)
                .putUnlessZero("updatedReplicas", updated)
                .putUnlessZero("readyReplicas", ready)
                .putUnlessZero("availableReplicas", available)
                .putUnlessZero("unavailableReplicas", Math.max(0, sets.totalSize() - available))
                .put("collisionCount", before.get("collisionCount"))
                .build();
        return conditions.into(counts, before);
    }

    private String reason() {
        Condition condition = conditions.get(PROGRESSING);
        return condition == null ? "" : condition.reason();
    }

    private String subject() {
        Unstructured subject = sets.current == null ? sync.owner() : sets.current.set;
        return subject.kind().name() + " \"" + subject.name() + "\"";
    }

    private void put(String type, String status, String reason, String message) {
        Condition condition = new Condition(type, status, reason, message, sync.now(), Fields.EMPTY);
        conditions = conditions.with(condition.withTime(UPDATED_AT, sync.now()));
    }
}

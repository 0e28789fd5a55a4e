package io.towtank.plugins.rollouts;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What both strategies share in one sync: the status as it was, the status as it will be, and the moves between them. */
final class RolloutSync {
    final Sync sync;
    final RolloutSpec spec;
    final RolloutSets sets;
    final ServiceSelectors services;
    final Fields before;
    Fields status;

    private final @Nullable Unstructured workload;

    /** @param workload what its {@code workloadRef} names */
    RolloutSync(
            Sync sync,
            RolloutSets sets,
            ServiceSelectors services,
            Selector selector,
            @Nullable Unstructured workload) {
        this.sync = sync;
        this.spec = RolloutSpec.of(sync.owner());
        this.sets = sets;
        this.services = services;
        this.workload = workload;
        this.before = sync.owner().status();
        this.status = before.with("currentPodHash", sets.current.hash)
                .with("observedGeneration", Long.toString(sync.owner().meta().generation()))
                .with(
                        "workloadObservedGeneration",
                        workload == null ? null : Long.toString(workload.meta().generation()))
                .with("selector", selector.toString())
                .withUnlessZero("replicas", sets.total(member -> member.replicas))
                .withUnlessZero("HPAReplicas", sets.total(member -> member.replicas))
                .withUnlessZero("updatedReplicas", sets.current.replicas)
                .withUnlessZero("readyReplicas", sets.total(member -> member.ready))
                .withUnlessZero("availableReplicas", sets.total(member -> member.available));
        if (sets.outgoing() == null) {
            status = status.without("abort");
        }
        sets.refresh();
    }

    boolean hasNewTemplate() {
        return !before.string("currentPodHash", sets.current.hash).equals(sets.current.hash);
    }

    boolean isAborted() {
        return status.bool("abort", false);
    }

    boolean isPromotedFully() {
        return status.bool("promoteFull", false);
    }

    /** When the pause for that reason began, or {@link Times#NEVER}. */
    long pausedSince(String reason) {
        return before.objects("pauseConditions").stream()
                .filter(pause -> reason.equals(pause.get("reason")))
                .mapToLong(pause -> pause.time("startTime"))
                .findFirst()
                .orElse(Times.NEVER);
    }

    /** Whether the controller paused, and a user has removed the pause. */
    boolean wasResumed() {
        return before.bool("controllerPause", false)
                && before.list("pauseConditions").isEmpty();
    }

    void pause(String reason) {
        Fields pause = Fields.of("reason", reason, "startTime", Times.format(Times.truncate(sync.now())));
        status = status.with("pauseConditions", List.of(pause)).with("controllerPause", true);
        sync.normal("RolloutPaused", () -> "Rollout is paused (" + reason + ")");
    }

    void unpause() {
        status = status.without(List.of("pauseConditions", "controllerPause"));
    }

    /** Tells whether that time has come, and otherwise asks for a sync then. */
    boolean hasCome(long time) {
        sync.againAt(time > sync.now() ? time : Times.NEVER);
        return time <= sync.now();
    }

    /** Ends the pause and the abort. */
    void release() {
        unpause();
        status = status.without("abort");
    }

    /** A new revision replaces every pod, and so stands for a restart that is under way. */
    void beginUpdate() {
        release();
        status = status.without("promoteFull").with("restartedAt", spec.fields().get("restartAt"));
        if (sets.outgoing() != null) {
            sync.normal("RolloutUpdated", () -> "Rollout updated to revision " + sets.current.revision);
        }
    }

    void markStable(String reason) {
        release();
        if (!sets.current.hash.equals(status.get("stableRS"))) {
            sync.normal(
                    "RolloutCompleted",
                    () -> "Rollout completed update to revision " + sets.current.revision + " (" + sets.current.hash
                            + "): " + reason);
        }
        status = status.without("promoteFull").with("stableRS", sets.current.hash);
    }

    /**
     * Writes the fields of the status that this sync has changed. A promotion or an abort that came meanwhile stays.
     *
     * @param waits whether the Rollout is at a step that has no progress deadline
     */
    void finish(boolean waits) {
        scaleWorkloadDown();
        Fields after = new RolloutProgress(this).status(waits);
        String revision = Long.toString(sets.current.revision);
        if (!after.equals(before)) {
            sync.patchOwner(live -> {
                Fields merged = live.status();
                for (String key : Stream.concat(before.keys().stream(), after.keys().stream())
                        .toList()) {
                    merged =
                            Objects.equals(before.get(key), after.get(key)) ? merged : merged.with(key, after.get(key));
                }
                return live.withMeta(live.meta().withAnnotation(RevisionSet.REVISION, revision))
                        .withStatus(merged);
            });
        }
    }

    /** A Rollout's first revision can take the place of the Deployment that it refers to. */
    private void scaleWorkloadDown() {
        if (workload == null || !workload.kind().equals(Kind.DEPLOYMENT) || sets.current.revision != 1) {
            return;
        }
        String mode = spec.fields().object("workloadRef").string("scaleDown", "never");
        boolean healthy = "Healthy".equals(before.get("phase"));
        int ready = before.integer("readyReplicas", 0);
        int size = healthy ? 0 : Math.max(0, spec.replicas() - ready);
        boolean due = mode.equals("progressively") ? healthy || ready > 0 : mode.equals("onsuccess") && healthy;
        if (due && workload.replicas() != size) {
            sync.api().patch(workload, live -> live.withSpec(live.spec().with("replicas", size)));
        }
    }
}

package io.towtank.plugins.rollouts;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.List;

/** One sync of a Rollout whose strategy is {@code blueGreen}. */
final class BlueGreen {
    private static final String PAUSE = "BlueGreenPause";
    private static final String ACTIVE = "activeService";
    private static final String PREVIEW = "previewService";
    private static final String CHECKPOINT = "scaleUpPreviewCheckPoint";

    private final RolloutSync rollout;
    private final RolloutSpec spec;
    private final RolloutSets sets;
    private final RevisionSet current;
    private final ServiceSelectors services;

    /** Whether the preview has been promoted, and is growing to its full size. */
    private boolean pastPreview;

    BlueGreen(RolloutSync rollout) {
        this.rollout = rollout;
        this.spec = rollout.spec;
        this.sets = rollout.sets;
        this.current = sets.current;
        this.services = rollout.services;
        this.pastPreview = rollout.before.object("blueGreen").bool(CHECKPOINT, false);
    }

    void sync(Restarter restarter) {
        if (!spec.paused()) {
            services.select(PREVIEW, current.hash);
        }
        if (rollout.hasNewTemplate()) {
            rollout.beginUpdate();
            if (returnsToWaitingSet()) {
                rollout.status = rollout.status.with("promoteFull", true);
            }
            pastPreview = false;
            finish();
        } else {
            restarter.before(rollout, this::advance);
        }
    }

    /** A rollback to a set that is still waiting to be scaled down skips the pause. */
    private boolean returnsToWaitingSet() {
        RevisionSet stable = sets.outgoing();
        return stable != null && current.deadline > rollout.sync.now() && current.created() <= stable.created();
    }

    private void advance() {
        RolloutGaps.inOptions(rollout);
        if (rollout.isPromotedFully() || sets.isWithinRollbackWindow()) {
            rollout.release();
        }
        int size = size();
        scale(size);
        if (!spec.paused() && rollout.isAborted()) {
            services.select(ACTIVE, rollout.before.string("stableRS", ""));
        } else if (!spec.paused() && current.isAvailableAt(size) && (isFastTracked() || passesPreview())) {
            rollout.unpause();
            pastPreview = true;
            if (current.isAvailableAt(spec.replicas())) {
                services.select(ACTIVE, current.hash);
            }
        }
        String active = services.selected(ACTIVE);
        if (sets.stable == null || active.isEmpty()) {
            rollout.markStable("Initial deploy");
            pastPreview = false;
        } else if (active.equals(current.hash) && !rollout.isAborted()) {
            if (sets.outgoing() != null && !skipsChecks()) {
                RolloutGaps.reached(rollout, spec.strategy(), "postPromotionAnalysis");
            }
            rollout.markStable(rollout.isPromotedFully() ? "Full promotion requested" : "Completed blue-green update");
            pastPreview = false;
        }
        pastPreview &= !rollout.isAborted() && spec.strategy().has("previewReplicaCount");
        finish();
    }

    private int size() {
        RevisionSet active = sets.withHash(services.selected(ACTIVE));
        boolean previews = active != null
                && !active.equals(current)
                && !rollout.isPromotedFully()
                && (!pastPreview || spec.paused());
        return previews ? spec.strategy().integer("previewReplicaCount", spec.replicas()) : spec.replicas();
    }

    private void scale(int size) {
        RevisionSet stable = sets.outgoing();
        if (stable != null) {
            sets.scale(stable, spec.replicas());
        }
        sets.scaleCurrent(size, rollout.isAborted());
        List<String> selected = List.of(services.selected(ACTIVE), services.selected(PREVIEW));
        sets.retire(sets.others.stream()
                .filter(member -> member.hash.isEmpty() || !selected.contains(member.hash))
                .toList());
        sets.cutHistory();
    }

    private boolean skipsChecks() {
        return rollout.isPromotedFully() || sets.isWithinRollbackWindow() || sets.outgoing() == null;
    }

    private boolean isFastTracked() {
        String active = services.selected(ACTIVE);
        return pastPreview || skipsChecks() || active.isEmpty() || active.equals(current.hash);
    }

    /** Begins the pause before a promotion, if there is one, and tells whether it is over. */
    private boolean passesPreview() {
        boolean automatic = spec.strategy().bool("autoPromotionEnabled", true);
        long wait = Times.seconds(spec.strategy().number("autoPromotionSeconds", 0));
        RolloutGaps.reached(rollout, spec.strategy(), "prePromotionAnalysis");
        if ((automatic && wait == 0) || rollout.wasResumed()) {
            return true;
        }
        long since = rollout.pausedSince(PAUSE);
        if (since == Times.NEVER) {
            rollout.pause(PAUSE);
            return false;
        }
        return automatic && rollout.hasCome(since + wait);
    }

    /** Autoscalers and the counts of ready pods go by the active set alone. */
    private void finish() {
        RevisionSet active = sets.withHash(services.selected(ACTIVE));
        Fields status = rollout.status.with(
                "blueGreen",
                rollout.before
                        .object("blueGreen")
                        .withUnlessZero("activeSelector", services.selected(ACTIVE))
                        .withUnlessZero("previewSelector", services.selected(PREVIEW))
                        .withUnlessZero(CHECKPOINT, pastPreview));
        rollout.status = active == null
                ? status
                : status.with("selector", active.set.selector().toString())
                        .withUnlessZero("HPAReplicas", active.replicas)
                        .withUnlessZero("readyReplicas", active.ready)
                        .withUnlessZero("availableReplicas", active.available);
        rollout.finish(false);
    }
}

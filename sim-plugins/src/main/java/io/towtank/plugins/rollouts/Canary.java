package io.towtank.plugins.rollouts;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One sync of a Rollout whose strategy is {@code canary}. */
final class Canary {
    private static final String PAUSE = "CanaryPauseStep";

    private final RolloutSync rollout;
    private final RolloutSpec spec;
    private final RolloutSets sets;
    private final List<Fields> steps;
    private final String stepHash;
    private int index;

    Canary(RolloutSync rollout, String stepHash) {
        this.rollout = rollout;
        this.spec = rollout.spec;
        this.sets = rollout.sets;
        this.steps = spec.steps();
        this.stepHash = stepHash;
        this.index = Math.max(0, Math.min(steps.size(), rollout.before.integer("currentStepIndex", 0)));
    }

    void sync(Restarter restarter) {
        if (rollout.hasNewTemplate() || !stepHash.equals(rollout.before.string("currentStepHash", ""))) {
            rollout.beginUpdate();
            index = sets.current.equals(sets.stable) || sets.isWithinRollbackWindow() ? steps.size() : 0;
            finish();
        } else {
            restarter.before(rollout, this::advance);
        }
    }

    private void advance() {
        RolloutGaps.inOptions(rollout);
        sets.cutHistory();
        rollout.services.selectOnceAvailable("stableService", sets.stable);
        rollout.services.selectOnceAvailable(
                "canaryService", rollout.isAborted() && !spec.routesTraffic() ? sets.stable : sets.current);
        boolean scaled = !spec.paused() && scale();

        if (rollout.isPromotedFully() || sets.isWithinRollbackWindow()) {
            rollout.release();
            index = steps.size();
        } else if (sets.outgoing() != null
                && !rollout.isAborted()
                && index >= spec.strategy().object("analysis").integer("startingStep", 0)) {
            RolloutGaps.reached(rollout, spec.strategy(), "analysis");
        }
        if (sets.stable == null) {
            index = steps.size();
            rollout.markStable("Initial deploy");
        } else if (rollout.isAborted()) {
            index = 0;
        } else if (index == steps.size()) {
            if (sets.current.available >= spec.replicas()) {
                rollout.markStable(
                        rollout.isPromotedFully()
                                ? "Full promotion requested"
                                : "Completed all " + index + " canary steps");
            }
        } else if (!spec.paused() && completes(steps.get(index), scaled)) {
            String text = "Rollout step " + (index + 1) + "/" + steps.size() + " completed ("
                    + describe(steps.get(index)) + ")";
            rollout.sync.normal("RolloutStepCompleted", () -> text);
            rollout.unpause();
            index++;
        }
        finish();
    }

    private static String describe(Fields step) {
        Object value = step.has("pause") ? step.object("pause").get("duration") : step.get("setWeight");
        return step.keyAt(0) + (value == null ? "" : ": " + value);
    }

    private void finish() {
        rollout.status = rollout.status
                .withUnlessZero("currentStepHash", stepHash)
                .with("currentStepIndex", steps.isEmpty() ? null : index);
        rollout.finish(index < steps.size() && steps.get(index).has("pause"));
    }

    /** Resizes one kind of set in a sync: the stable one, or else the canary, or else the others. */
    private boolean scale() {
        CanarySizes sizes = sizes();
        RevisionSet stable = sets.outgoing();
        return (stable != null && sets.scale(stable, sizes.stable()))
                || sets.scaleCurrent(sizes.canary(), rollout.isAborted())
                || scaleOthersDown();
    }

    private CanarySizes sizes() {
        boolean whole = rollout.isPromotedFully() || sets.outgoing() == null;
        int weight = whole ? spec.maxWeight() : rollout.isAborted() ? 0 : weight();
        if (!spec.routesTraffic()) {
            return CanarySizes.towards(weight, spec, sets);
        }
        // A router sets the share of traffic, so the stable set keeps its size.
        boolean pinned =
                !whole && (!rollout.isAborted() || spec.strategy().number("abortScaleDownDelaySeconds", 1) == 0);
        Fields scale =
                pinned && latest("setCanaryScale") instanceof Fields given && !given.bool("matchTrafficWeight", false)
                        ? given
                        : Fields.EMPTY;
        int share = (int) Math.ceil((double) scale.integer("weight", weight) * spec.replicas() / spec.maxWeight());
        int least = share == 0 ? 0 : Math.min(spec.replicas(), spec.strategy().integer("minPodsPerReplicaSet", 0));
        return new CanarySizes(scale.integer("replicas", Math.max(share, least)), spec.replicas());
    }

    private int weight() {
        return index == steps.size()
                ? spec.maxWeight()
                : latest("setWeight") instanceof Number set ? set.intValue() : 0;
    }

    /** The value of the last step of that kind so far; null after the last step. */
    private @Nullable Object latest(String kind) {
        for (int i = index; i >= 0 && i < steps.size(); i--) {
            if (steps.get(i).has(kind)) {
                return steps.get(i).get(kind);
            }
        }
        return null;
    }

    private boolean scaleOthersDown() {
        boolean scaled = false;
        for (RevisionSet member : sets.others) {
            scaled |= sets.scale(member, Math.min(member.size, member.available));
        }
        int spare = sets.total(member -> Math.min(member.size, member.available)) - spec.minAvailable();
        if (spec.routesTraffic()) {
            List<String> selected =
                    List.of(rollout.services.selected("stableService"), rollout.services.selected("canaryService"));
            List<RevisionSet> idle = new ArrayList<>(spare > 0 ? sets.others : List.of());
            idle.removeIf(member -> selected.contains(member.hash));
            // A canary that was overtaken by another never carried all the traffic, and goes at once.
            for (RevisionSet member : idle) {
                scaled |= sets.outgoing() != null && !member.hasDeadline() && sets.scale(member, 0);
            }
            return sets.retire(idle) || scaled;
        }
        for (RevisionSet member : sets.others) {
            int taken = Math.max(0, Math.min(spare, member.size));
            scaled |= sets.scale(member, member.size - taken);
            spare -= taken;
        }
        return scaled;
    }

    private boolean completes(Fields step, boolean scaled) {
        if (step.has("pause")) {
            long since = rollout.pausedSince(PAUSE);
            long duration = RolloutSpec.durationOf(step.object("pause"));
            if (since == Times.NEVER && !rollout.wasResumed() && !scaled) {
                rollout.pause(PAUSE);
            }
            return rollout.wasResumed() || (since != Times.NEVER && duration >= 0 && rollout.hasCome(since + duration));
        }
        if (step.has("setWeight") || step.has("setCanaryScale")) {
            CanarySizes sizes = sizes();
            RevisionSet stable = sets.outgoing();
            return sets.current.isAvailableAt(sizes.canary())
                    && (stable == null || (stable.size == sizes.stable() && stable.replicas == stable.size))
                    && (spec.routesTraffic() || sets.others.stream().allMatch(member -> member.available == 0));
        }
        List.of("analysis", "experiment", "plugin").forEach(kind -> RolloutGaps.reached(rollout, step, kind));
        return true;
    }
}

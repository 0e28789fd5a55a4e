package io.towtank.plugins.rollouts;

import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Fields;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The parts of a Rollout that are not modelled. Each is a gap only once an update reaches it. */
final class RolloutGaps {
    static final Gap ANALYSIS = new Gap(
            "rollout-analysis",
            "The update of an Argo Rollout reaches an analysis, an experiment or a step plugin. It passes at once.");
    static final Gap OPTION = new Gap(
            "rollout-option",
            "An Argo Rollout is updated, and has `antiAffinity`, `dynamicStableScale`, `pingPong`,"
                    + " `replicaProgressThreshold`, or metadata for the pods of one role.");
    static final Gap WORKLOAD =
            new Gap("rollout-workload", "What the `workloadRef` of an Argo Rollout names is not in the input.");

    private static final List<String> OPTIONS = List.of(
            "antiAffinity",
            "dynamicStableScale",
            "pingPong",
            "replicaProgressThreshold",
            "canaryMetadata",
            "stableMetadata",
            "previewMetadata",
            "activeMetadata");

    private RolloutGaps() {}

    static void inOptions(RolloutSync rollout) {
        for (String option : rollout.sets.outgoing() == null ? List.<String>of() : OPTIONS) {
            if (isSet(rollout.spec.strategy().get(option))) {
                String text = "its " + option + " is not modelled, and it is updated as if it had none";
                rollout.sync.context().report(OPTION.about(rollout.sync.owner().key(), text));
            }
        }
    }

    /** Reports that field of the strategy or of a step, if it is there. */
    static void reached(RolloutSync rollout, Fields parent, String field) {
        if (parent.has(field)) {
            String text = "its update has reached its " + field + ", which is not simulated, and passes at once";
            rollout.sync.context().report(ANALYSIS.about(rollout.sync.owner().key(), text));
        }
    }

    private static boolean isSet(@Nullable Object value) {
        return value instanceof Fields fields ? !fields.isEmpty() : Objects.equals(value, true);
    }
}

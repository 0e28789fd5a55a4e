package io.towtank.scenarios.whatif;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The user's options for how losses are played and judged.
 *
 * @param at when they strike; {@code null} to let the scenario decide
 */
record SurvivalOptions(
        Duration allowedDowntime, @Nullable Duration at, List<WorkloadSelector> only, List<WorkloadSelector> ignored) {
    static final SurvivalOptions DEFAULT = new SurvivalOptions(Duration.ZERO, null, List.of(), List.of());

    boolean judges(WorkloadTracker workload) {
        return (only.isEmpty() || only.stream().anyMatch(selector -> selector.matches(workload))) && !ignores(workload);
    }

    boolean ignores(WorkloadTracker workload) {
        return ignored.stream().anyMatch(selector -> selector.matches(workload));
    }
}

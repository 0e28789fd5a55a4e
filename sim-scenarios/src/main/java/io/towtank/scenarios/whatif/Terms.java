package io.towtank.scenarios.whatif;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a user has said about how losses are played and judged.
 *
 * @param at when they strike; {@code null} to let the scenario decide
 */
record Terms(
        Duration allowedDowntime, @Nullable Duration at, List<WorkloadSelector> only, List<WorkloadSelector> ignored) {
    static final Terms DEFAULT = new Terms(Duration.ZERO, null, List.of(), List.of());

    boolean judges(Headcount workload) {
        return (only.isEmpty() || only.stream().anyMatch(selector -> selector.matches(workload))) && !ignores(workload);
    }

    boolean ignores(Headcount workload) {
        return ignored.stream().anyMatch(selector -> selector.matches(workload));
    }
}

package io.towtank.scenarios.explore;

import io.towtank.core.model.Key;
import io.towtank.core.model.Unstructured;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The lowest share of Ready replicas of any workload. Starting and growing are no outage, so until the end of the run a
 * workload is measured against the replicas that it wants and has had.
 */
final class Availability {
    private record Standing(long wanted, long ready, long had) {}

    private final Map<Key<?>, Standing> workloads = new LinkedHashMap<>();
    private double lowest = Double.POSITIVE_INFINITY;

    void update(Unstructured workload, boolean removed) {
        Standing before = workloads.remove(workload.key());
        if (removed || workload.isTerminating()) {
            return;
        }
        long wanted = workload.spec().number("replicas", 1);
        long ready = workload.status().number("readyReplicas", 0);
        long had = Math.min(wanted, Math.max(ready, before == null ? 0 : before.had()));
        workloads.put(workload.key(), new Standing(wanted, ready, had));
        lower(ready, had);
    }

    private void lower(long ready, long of) {
        if (of > 0) {
            lowest = Math.min(lowest, Math.min(1, (double) ready / of));
        }
    }

    /** At the end of the run, when replicas that never came count as missing. NaN if no workload wanted any. */
    double lowest() {
        workloads.values().forEach(standing -> lower(standing.ready(), standing.wanted()));
        return Double.isInfinite(lowest) ? Double.NaN : lowest;
    }
}

package io.towtank.plugins.autoscaler;

import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Times;
import io.towtank.plugins.autoscaler.DrainRules.BlockingPod;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Holds the nodes whose simulated removal failed, until {@code unremovable-node-recheck-timeout} has passed. A recheck
 * that would fail in the same way is skipped, but later rechecks keep the times that they would have had.
 */
final class UnremovableNodes {
    private final AutoscalingContext context;
    private final long recheckPeriod;
    private final Map<String, Failure> failures = new LinkedHashMap<>();
    private final Map<String, String> reasonsBeforeRecheck = new HashMap<>();

    private record Failure(long time, long changeCount, BlockingPod blocker) {}

    UnremovableNodes(AutoscalingContext context) {
        this.context = context;
        recheckPeriod =
                roundUp(Math.max(1, context.options.eligibility.recheckTimeout()), context.options.scanInterval);
    }

    private static long roundUp(long duration, long period) {
        return (duration + period - 1) / period * period;
    }

    /** Drops the nodes whose recheck is due. */
    void beginPass() {
        reasonsBeforeRecheck.clear();
        failures.entrySet().removeIf(entry -> {
            boolean due = (context.now() - entry.getValue().time()) % recheckPeriod == 0;
            if (due) {
                reasonsBeforeRecheck.put(
                        entry.getKey(), entry.getValue().blocker().reason());
            }
            return due;
        });
    }

    boolean contains(String node) {
        return failures.containsKey(node);
    }

    void add(String node, BlockingPod blocker) {
        failures.put(node, new Failure(context.now(), context.changeCount(), blocker));
        if (!blocker.reason().equals(reasonsBeforeRecheck.get(node))) {
            context.snapshot.note(node, "is underused, but stays: " + blocker.reason());
        }
    }

    /** Schedules a pass for the first recheck that could have a different result. */
    void endPass() {
        long first = Long.MAX_VALUE;
        for (Failure failure : failures.values()) {
            long mayChangeAt = failure.changeCount() == context.changeCount()
                    ? failure.blocker().expiresAt()
                    : context.now();
            if (mayChangeAt != Times.NEVER) {
                long wait = Math.max(mayChangeAt, context.now() + 1) - failure.time();
                first = Math.min(first, failure.time() + roundUp(wait, recheckPeriod));
            }
        }
        if (first != Long.MAX_VALUE) {
            context.schedulePass(first, Urgency.WORK);
        }
    }
}

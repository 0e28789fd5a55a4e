package io.towtank.plugins.scheduler;

import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.DryRun;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import io.towtank.plugins.shared.NamespacedIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Selects the victims on one node for a preemptor, and caches the result until the node changes. */
final class VictimSearch {
    private static final Rejection NO_VICTIMS = Rejection.unresolvable("No preemption victims found for incoming pod");

    private final Handle handle;
    private final NamespacedIndex<Unstructured> budgets = new NamespacedIndex<>();
    private boolean watchesBudgets;
    private @Nullable Object cacheKey;
    private boolean isCacheable;
    private @Nullable Result[] cache = {};

    /** Either a candidate, or why the node is none. */
    record Result(
            long nodeVersion,
            @Nullable Candidate candidate,
            @Nullable Rejection rejection) {}

    VictimSearch(Handle handle) {
        this.handle = handle;
    }

    /** Must be called once for each attempt, before {@link #on}. */
    void begin(FailedAttempt attempt) {
        Object key = attempt.dryRunKey();
        isCacheable = key != null;
        int nodes = handle.cluster().indexLimit();
        if (key != null && (!key.equals(cacheKey) || cache.length < nodes)) {
            cacheKey = key;
            cache = new Result[nodes];
        }
    }

    Result on(NodeInfo node, FailedAttempt attempt) {
        Result result = isCacheable ? cache[node.index()] : null;
        if (result == null || result.nodeVersion() != node.version()) {
            result = search(node, attempt);
            if (isCacheable) {
                cache[node.index()] = result;
            }
        }
        return result;
    }

    private Result search(NodeInfo node, FailedAttempt attempt) {
        int priority = attempt.pod().spec().priority();
        List<Pod> lower = new ArrayList<>();
        List<Pod> pods = node.pods();
        for (int i = 0; i < pods.size(); i++) {
            if (pods.get(i).spec().priority() < priority) {
                lower.add(pods.get(i));
            }
        }
        return lower.isEmpty()
                ? new Result(node.version(), null, NO_VICTIMS)
                : attempt.dryRun(node, run -> choose(run, node, lower));
    }

    /** Removes all lower-priority pods, then reprieves each that fits, first those that a budget protects. */
    private Result choose(DryRun run, NodeInfo node, List<Pod> lower) {
        lower.forEach(run::remove);
        Rejection rejection = run.check();
        if (rejection != null) {
            return new Result(node.version(), null, rejection);
        }
        lower.sort(Candidate::byImportance);
        List<Pod> violating = takeViolating(lower);
        List<Pod> victims = new ArrayList<>();
        reprieve(run, violating, victims);
        int violations = victims.size();
        reprieve(run, lower, victims);
        return victims.isEmpty()
                ? new Result(node.version(), null, NO_VICTIMS)
                : new Result(node.version(), Candidate.of(node, victims, violations), null);
    }

    private static void reprieve(DryRun run, List<Pod> pods, List<Pod> victims) {
        for (Pod pod : pods) {
            run.restore(pod);
            if (run.check() != null) {
                run.remove(pod);
                victims.add(pod);
            }
        }
    }

    /** Removes and returns the pods whose eviction would violate a PodDisruptionBudget. */
    private List<Pod> takeViolating(List<Pod> pods) {
        watchBudgets();
        if (budgets.isEmpty()) {
            return List.of();
        }
        Map<Key<?>, Integer> spent = new HashMap<>();
        List<Pod> violating = new ArrayList<>();
        for (Iterator<Pod> each = pods.iterator(); each.hasNext(); ) {
            Pod pod = each.next();
            boolean violates = false;
            for (Unstructured budget : budgets.matching(pod)) {
                if (!pod.labels().isEmpty()
                        && !budget.status().object("disruptedPods").has(pod.name())) {
                    violates |= spent.merge(budget.key(), 1, Integer::sum)
                            > BudgetStatus.of(budget).disruptionsAllowed();
                }
            }
            if (violates) {
                violating.add(pod);
                each.remove();
            }
        }
        return violating;
    }

    private void watchBudgets() {
        if (watchesBudgets) {
            return;
        }
        handle.view(Kind.POD_DISRUPTION_BUDGET).onChange((before, after) -> {
            if (before != null) {
                budgets.remove(before.namespace(), before);
            }
            if (after != null && !after.selector().isEverything()) {
                budgets.put(after.namespace(), after.selector(), after);
            }
            cacheKey = null;
        });
        watchesBudgets = true;
    }
}

package io.towtank.core.api.server;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Objects;

/** The Eviction API: a deletion that the pod's disruption budget must allow, and which the server charges to it. */
final class Evictions {
    private final ApiServer server;
    private final EventLoop loop;
    private final NamespacedIndex<Key<Unstructured>> budgetIndex = new NamespacedIndex<>();

    Evictions(ApiServer server, EventLoop loop) {
        this.server = server;
        this.loop = loop;
    }

    /** Must be told of each write to a budget, so that an eviction need not try them all. */
    void track(Unstructured budget, boolean removed) {
        budgetIndex.put(budget.namespace(), removed ? Selector.NOTHING : budget.selector(), budget.key());
    }

    /** Charges the pod's budget, or refuses. Returns the pod with the condition of an evicted one. */
    Pod allow(Pod pod) {
        if (pod.isActive() && pod.phase() != Phase.PENDING) {
            List<Unstructured> budgets = budgetIndex.matching(pod).stream()
                    .map(key -> Objects.requireNonNull(server.get(key)))
                    .toList();
            if (budgets.size() > 1) {
                throw new ApiException(
                        500,
                        "InternalError",
                        "This pod has more than one PodDisruptionBudget, which the eviction subresource does not"
                                + " support.");
            }
            if (!budgets.isEmpty() && !goesFree(pod, budgets.get(0))) {
                charge(budgets.get(0), pod);
            }
        }
        Condition evicted = Condition.of(
                Condition.DISRUPTION_TARGET, true, "EvictionByEvictionAPI", "Eviction API: evicting", loop.now());
        return pod.withCondition(evicted);
    }

    /** A pod that is not Ready is no loss to a budget that is met, or that says so. */
    private static boolean goesFree(Pod pod, Unstructured budget) {
        BudgetStatus status = BudgetStatus.of(budget);
        return !pod.isReady()
                && (budget.spec().string("unhealthyPodEvictionPolicy", "").equals("AlwaysAllow")
                        || (status.desiredHealthy() > 0 && status.currentHealthy() >= status.desiredHealthy()));
    }

    private void charge(Unstructured budget, Pod pod) {
        Fields status = budget.status();
        BudgetStatus counts = BudgetStatus.of(budget);
        int allowed = counts.disruptionsAllowed();
        boolean stale = status.number("observedGeneration", budget.meta().generation())
                < budget.meta().generation();
        if (stale || allowed <= 0) {
            String why = stale
                    ? "is still being processed by the server."
                    : "needs " + counts.desiredHealthy() + " healthy pods and has " + counts.currentHealthy()
                            + " currently";
            throw new ApiException(
                            429, "TooManyRequests", "Cannot evict pod as it would violate the pod's disruption budget.")
                    .withCause("DisruptionBudget", "The disruption budget " + budget.name() + " " + why);
        }
        Fields charged = status.with("disruptionsAllowed", allowed - 1)
                .edit("disruptedPods", pods -> pods.with(pod.name(), Times.format(loop.now())));
        if (allowed == 1) {
            Condition none = Condition.of("DisruptionAllowed", false, "InsufficientPods", "", loop.now());
            charged = budget.conditions().with(none).into(charged);
        }
        server.update(budget.withStatus(charged));
    }
}

package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the PodDisruptionBudgets say of evicting a pod. */
final class PodBudgets {
    private static final int MOST_CACHED = 20_000;

    private record Replicas(String namespace, Labels labels) {}

    private final View<Unstructured> view;
    private final Map<Replicas, List<Key<Unstructured>>> matches = new HashMap<>();
    private final NamespacedIndex<Key<Unstructured>> index = new NamespacedIndex<>();

    PodBudgets(ActorContext context, Runnable onChange) {
        view = context.view(Kind.POD_DISRUPTION_BUDGET);
        view.onChange((before, after) -> {
            if (before != null && after != null && before.spec().equals(after.spec())) {
                if (isSpent(before) != isSpent(after)) {
                    onChange.run();
                }
                return;
            }
            matches.clear();
            if (before != null) {
                index.remove(before.namespace(), before.key());
            }
            if (after != null) {
                index.put(after.namespace(), after.selector(), after.key());
            }
            onChange.run();
        });
    }

    /** The budgets that would refuse its eviction now. */
    List<Key<Unstructured>> blocking(Pod pod) {
        return blocking(pod, PodBudgets::isSpent);
    }

    /** Whether its eviction is refused however healthy the budget's other pods are. */
    boolean blocksForGood(Pod pod) {
        return !blocking(pod, PodBudgets::allowsNone).isEmpty();
    }

    /** Whether its budget protects it only while it is Ready. */
    boolean dependsOnReadiness(Pod pod) {
        Unstructured budget = soleBudget(budgetsOf(pod));
        return budget != null && allowsUnhealthy(budget);
    }

    private List<Key<Unstructured>> blocking(Pod pod, Predicate<Unstructured> refuses) {
        List<Key<Unstructured>> keys = budgetsOf(pod);
        Unstructured budget = soleBudget(keys);
        boolean refused = keys.size() > 1
                || (budget != null && refuses.test(budget) && (pod.isReady() || !allowsUnhealthy(budget)));
        return refused && Pods.isEvictable(pod) ? keys : List.of();
    }

    private List<Key<Unstructured>> budgetsOf(Pod pod) {
        if (index.isEmpty()) {
            return List.of();
        }
        if (matches.size() > MOST_CACHED) {
            matches.clear();
        }
        return matches.computeIfAbsent(new Replicas(pod.namespace(), pod.labels()), absent -> index.matching(pod));
    }

    private @Nullable Unstructured soleBudget(List<Key<Unstructured>> keys) {
        return keys.size() == 1 ? view.get(keys.get(0)) : null;
    }

    private static boolean allowsUnhealthy(Unstructured budget) {
        return "AlwaysAllow".equals(budget.spec().get("unhealthyPodEvictionPolicy"));
    }

    private static boolean isSpent(Unstructured budget) {
        return BudgetStatus.of(budget).disruptionsAllowed() <= 0;
    }

    private static boolean allowsNone(Unstructured budget) {
        Object unavailable = budget.spec().get("maxUnavailable");
        return (unavailable instanceof Number number && number.longValue() == 0)
                || "0%".equals(unavailable)
                || "100%".equals(budget.spec().get("minAvailable"));
    }
}

package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.IntOrPercent;
import io.towtank.plugins.shared.NamespacedIndex;
import java.util.List;
import java.util.function.Predicate;

/** What the PodDisruptionBudgets say of evicting a pod. */
final class PodBudgets {
    private final View<Unstructured> view;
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

    /** Whether its eviction is refused however healthy its fellows are. */
    boolean blocksForGood(Pod pod) {
        return !blocking(pod, PodBudgets::allowsNone).isEmpty();
    }

    private List<Key<Unstructured>> blocking(Pod pod, Predicate<Unstructured> refuses) {
        List<Key<Unstructured>> keys = index.isEmpty() ? List.of() : index.matching(pod);
        if (keys.isEmpty() || !Pods.isEvictable(pod)) {
            return List.of();
        }
        Unstructured budget = view.get(keys.get(0));
        return keys.size() > 1 || (budget != null && refuses.test(budget) && !isExempt(pod, budget)) ? keys : List.of();
    }

    private static boolean isExempt(Pod pod, Unstructured budget) {
        return !pod.isReady() && "AlwaysAllow".equals(budget.spec().get("unhealthyPodEvictionPolicy"));
    }

    private static boolean isSpent(Unstructured budget) {
        return BudgetStatus.of(budget).disruptionsAllowed() <= 0;
    }

    private static boolean allowsNone(Unstructured budget) {
        return (budget.spec().has("maxUnavailable")
                        && IntOrPercent.of(budget.spec(), "maxUnavailable", 1L).amount() == 0)
                || "100%".equals(budget.spec().get("minAvailable"));
    }
}

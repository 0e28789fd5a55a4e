package io.towtank.plugins.autoscaler;

import io.towtank.core.api.View;
import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tracks the disruptions that each PodDisruptionBudget has left after the planned scale-down. */
final class RemainingPdbTracker {
    private final View<Unstructured> view;
    private final NamespacedIndex<Key<Unstructured>> index = new NamespacedIndex<>();
    private final Map<Key<Unstructured>, Integer> charged = new HashMap<>();

    RemainingPdbTracker(AutoscalingContext context) {
        view = context.actor.view(Kind.POD_DISRUPTION_BUDGET);
        view.onChange((before, after) -> {
            if (before != null && after != null && before.spec().equals(after.spec())) {
                if (disruptionsAllowed(before) != disruptionsAllowed(after)) {
                    context.clusterChanged();
                }
                return;
            }
            if (before != null) {
                index.remove(before.namespace(), before.key());
            }
            if (after != null) {
                index.put(after.namespace(), after.selector(), after.key());
            }
            context.clusterChanged();
        });
    }

    List<Key<Unstructured>> budgetsOf(Pod pod) {
        return index.matching(pod);
    }

    int remaining(Key<Unstructured> key) {
        Unstructured budget = view.get(key);
        return (budget == null ? 0 : disruptionsAllowed(budget)) - charged.getOrDefault(key, 0);
    }

    /** Charges the pods' evictions to their budgets. Returns whether the budgets allow them all at once. */
    boolean charge(List<Pod> pods) {
        boolean allAllowed = true;
        for (Pod pod : pods) {
            for (Key<Unstructured> key : budgetsOf(pod)) {
                allAllowed &= remaining(key) > 0;
                charged.merge(key, 1, Integer::sum);
            }
        }
        return allAllowed;
    }

    void reset() {
        charged.clear();
    }

    private static int disruptionsAllowed(Unstructured budget) {
        return BudgetStatus.of(budget).disruptionsAllowed();
    }
}

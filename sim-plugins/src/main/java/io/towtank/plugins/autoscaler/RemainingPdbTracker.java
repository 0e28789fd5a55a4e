package io.towtank.plugins.autoscaler;

import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Tracks the disruptions that each PodDisruptionBudget has left after the planned scale-down. */
final class RemainingPdbTracker {
    private final AutoscalingContext context;
    private final NamespacedIndex<Budget> index = new NamespacedIndex<>();
    private final Map<Key<Unstructured>, Budget> byKey = new HashMap<>();
    private final List<Budget> charged = new ArrayList<>();

    static final class Budget {
        final String name;
        private int allowed;
        private int spent;

        private Budget(String name) {
            this.name = name;
        }

        boolean isExhausted() {
            return spent >= allowed;
        }
    }

    RemainingPdbTracker(AutoscalingContext context) {
        this.context = context;
    }

    /** The action is run whenever the budgets of some pod may have become other ones. */
    void watch(Runnable onSelectorChange) {
        context.actor.view(Kind.POD_DISRUPTION_BUDGET).onChange((before, after) -> {
            Unstructured object = Objects.requireNonNull(after == null ? before : after);
            Budget budget = byKey.computeIfAbsent(object.key(), key -> new Budget(key.name()));
            int allowed = BudgetStatus.of(object).disruptionsAllowed();
            boolean hasNewSpec =
                    before == null || after == null || !before.spec().equals(after.spec());
            if (hasNewSpec) {
                index.remove(object.namespace(), budget);
                if (after == null) {
                    byKey.remove(object.key());
                } else {
                    index.put(object.namespace(), object.selector(), budget);
                }
                onSelectorChange.run();
            }
            if (hasNewSpec || allowed != budget.allowed) {
                budget.allowed = allowed;
                context.clusterChanged();
            }
        });
    }

    List<Budget> budgetsOf(Pod pod) {
        return index.matching(pod);
    }

    /** Charges one eviction to each of the budgets. Returns whether they all allow it. */
    boolean charge(List<Budget> budgets) {
        boolean allAllowed = true;
        for (int i = 0; i < budgets.size(); i++) {
            Budget budget = budgets.get(i);
            allAllowed &= !budget.isExhausted();
            budget.spent++;
            charged.add(budget);
        }
        return allAllowed;
    }

    void reset() {
        charged.forEach(budget -> budget.spent = 0);
        charged.clear();
    }
}

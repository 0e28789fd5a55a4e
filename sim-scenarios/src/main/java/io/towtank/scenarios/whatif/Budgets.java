package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What each PodDisruptionBudget asks for at one moment, and how many of its pods really serve. */
final class Budgets {
    static final class Budget {
        final Unstructured object;
        private int serving;

        private Budget(Unstructured object) {
            this.object = object;
        }

        boolean isMet() {
            return serving >= desiredHealthy();
        }

        private long desiredHealthy() {
            return BudgetStatus.of(object).desiredHealthy();
        }

        String shortfall() {
            return "the PodDisruptionBudget " + object.key() + " asks for " + desiredHealthy() + " pods, and has "
                    + serving;
        }
    }

    private final NamespacedIndex<Key<?>> index = new NamespacedIndex<>();
    private final Map<Key<?>, Budget> budgets = new HashMap<>();

    private final boolean met;

    Budgets(Simulation cluster) {
        for (Unstructured budget : cluster.server().list(Kind.POD_DISRUPTION_BUDGET)) {
            // A budget whose pods the controller could not count asks for nothing that could be trusted.
            if (budget.status().number("expectedPods", 0) > 0) {
                budgets.put(budget.key(), new Budget(budget));
                index.put(budget.namespace(), budget.selector(), budget.key());
            }
        }
        for (Pod pod : budgets.isEmpty() ? List.<Pod>of() : cluster.server().list(Kind.POD)) {
            if (cluster.availability().serves(pod)) {
                selecting(pod).forEach(budget -> budget.serving++);
            }
        }
        met = budgets.values().stream().allMatch(Budget::isMet);
    }

    private List<Budget> selecting(Pod pod) {
        return index.matching(pod).stream().sorted().map(budgets::get).toList();
    }

    /** The budgets that select all the pods that the workload had. */
    List<Budget> of(WorkloadTracker workload) {
        return workload.pods.stream()
                .limit(1)
                .flatMap(pod -> selecting(pod).stream())
                .filter(budget -> workload.pods.stream().map(Pod::labels).allMatch(budget.object.selector()::matches))
                .toList();
    }

    boolean areMet() {
        return met;
    }

    boolean isUnmet(Key<?> key) {
        Budget budget = budgets.get(key);
        return budget != null && !budget.isMet();
    }
}

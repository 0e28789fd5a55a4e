package io.towtank.scenarios.change;

import io.towtank.core.Simulation;
import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.steps.Stage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the PodDisruptionBudgets that refuse an eviction even while all their pods serve. */
final class DrainObstacles {
    private DrainObstacles() {}

    /** What is wrong, by budget. */
    static Map<Key<?>, String> in(Simulation cluster) {
        NamespacedIndex<Key<?>> budgets = new NamespacedIndex<>();
        for (Unstructured budget : cluster.server().list(Kind.POD_DISRUPTION_BUDGET)) {
            budgets.put(budget.namespace(), budget.selector(), budget.key());
        }
        Map<Key<?>, String> obstacles = new LinkedHashMap<>();
        Map<Key<?>, Boolean> allServe = new LinkedHashMap<>();
        for (Pod pod : cluster.server().list(Kind.POD)) {

            // A drain leaves the pods that are tied to their node.
            if (!pod.isActive() || pod.isMirror() || pod.isControlledBy(Kind.DAEMON_SET)) {
                continue;
            }
            List<Key<?>> own = budgets.matching(pod).stream().sorted().toList();
            for (Key<?> budget : own) {
                allServe.merge(budget, cluster.availability().serves(pod), Boolean::logicalAnd);
                if (own.size() > 1) {
                    obstacles.putIfAbsent(
                            budget,
                            "it would block a drain: the Eviction API refuses " + pod.name()
                                    + ", which has several budgets: "
                                    + Stage.listed(own.stream().map(Key::name).toList()));
                }
            }
        }
        allServe.forEach((key, healthy) -> {
            if (cluster.server().get(key) instanceof Unstructured budget) {
                BudgetStatus status = BudgetStatus.of(budget);
                boolean needsAll = status.desiredHealthy() >= budget.status().number("expectedPods", 0);
                if (status.disruptionsAllowed() == 0 && (healthy || needsAll)) {
                    obstacles.putIfAbsent(key, "it would block a drain: " + whyNoEviction(budget, status));
                }
            }
        });
        return obstacles;
    }

    private static String whyNoEviction(Unstructured budget, BudgetStatus status) {
        Condition allowed = budget.conditions().get("DisruptionAllowed");
        if (allowed != null && allowed.reason().equals("SyncFailed")) {
            return allowed.message();
        } else if (!budget.spec().has("minAvailable") && !budget.spec().has("maxUnavailable")) {
            return "with neither minAvailable nor maxUnavailable, it allows no eviction";
        }
        return "it needs " + status.desiredHealthy() + (status.desiredHealthy() == 1 ? " healthy pod" : " healthy pods")
                + ", and has " + status.currentHealthy();
    }
}

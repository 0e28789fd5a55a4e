package io.towtank.plugins.controllers.disruption;

import io.towtank.core.model.Counts;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The counts of a budget's pods, kept up as they change. */
final class BudgetPods {
    private final Map<Owner, Integer> byController = new LinkedHashMap<>();
    private int pods;
    private int healthy;
    private int unmanaged;

    static boolean isHealthy(Pod pod) {
        return pod.isReady() && !pod.isTerminating();
    }

    void changed(@Nullable Pod before, @Nullable Pod after) {
        Owner from = before == null ? null : before.meta().controller();
        Owner to = after == null ? null : after.meta().controller();
        if (after != null) {
            count(after, to, 1);
        }
        if (before != null) {
            count(before, from, -1);
        }
        if (!Objects.equals(from, to)) {
            countUnder(to, 1);
            countUnder(from, -1);
        }
    }

    private void count(Pod pod, @Nullable Owner controller, int change) {
        pods += change;
        healthy += isHealthy(pod) ? change : 0;
        unmanaged += controller == null ? change : 0;
    }

    private void countUnder(@Nullable Owner controller, int change) {
        if (controller != null) {
            Counts.add(byController, controller, change);
        }
    }

    int pods() {
        return pods;
    }

    int healthy() {
        return healthy;
    }

    int unmanaged() {
        return unmanaged;
    }

    Set<Owner> controllers() {
        return byController.keySet();
    }
}

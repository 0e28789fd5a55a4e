package io.towtank.plugins.controllers.disruption;

import io.towtank.core.model.Counts;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import java.util.LinkedHashMap;
import java.util.Map;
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
        if (after != null) {
            count(after, 1);
        }
        if (before != null) {
            count(before, -1);
        }
    }

    private void count(Pod pod, int change) {
        pods += change;
        healthy += isHealthy(pod) ? change : 0;
        Owner controller = pod.meta().controller();
        if (controller == null) {
            unmanaged += change;
        } else {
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

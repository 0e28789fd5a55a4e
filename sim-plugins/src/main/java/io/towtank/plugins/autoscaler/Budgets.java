package io.towtank.plugins.autoscaler;

import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.NamespacedIndex;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The disruption budgets, less what the removals that are planned would use of them. */
final class Budgets {
    private final View<Unstructured> view;
    private final NamespacedIndex<Key<Unstructured>> index = new NamespacedIndex<>();
    private final Map<Key<Unstructured>, Integer> used = new HashMap<>();

    Budgets(Parts parts) {
        view = parts.context().view(Kind.POD_DISRUPTION_BUDGET);
        view.onChange((before, after) -> {
            if (before != null && after != null && before.spec().equals(after.spec())) {
                if (allowed(before) != allowed(after)) {
                    parts.agenda().changed();
                }
                return;
            }
            if (before != null) {
                index.remove(before.namespace(), before.key());
            }
            if (after != null) {
                index.put(after.namespace(), after.selector(), after.key());
            }
            parts.agenda().changed();
        });
    }

    List<Key<Unstructured>> selecting(Pod pod) {
        return index.matching(pod);
    }

    int left(Key<Unstructured> key) {
        Unstructured budget = view.get(key);
        return (budget == null ? 0 : allowed(budget)) - used.getOrDefault(key, 0);
    }

    /** Counts the pods' evictions, and tells whether the budgets allow them all at once. */
    boolean use(List<Pod> pods) {
        boolean atOnce = true;
        for (Pod pod : pods) {
            for (Key<Unstructured> key : selecting(pod)) {
                atOnce &= left(key) > 0;
                used.merge(key, 1, Integer::sum);
            }
        }
        return atOnce;
    }

    /** Forgets all that was planned. */
    void reset() {
        used.clear();
    }

    private static int allowed(Unstructured budget) {
        return budget.status().integer("disruptionsAllowed", 0);
    }
}

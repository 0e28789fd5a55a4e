package io.towtank.plugins.scheduler;

import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.shared.NamespacedIndex;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The PodDisruptionBudgets, as preemption reads them. */
final class Budgets {
    private final NamespacedIndex<Budget> index = new NamespacedIndex<>();
    private final Map<Key<Unstructured>, Budget> byKey = new HashMap<>();
    private long selectorsVersion;

    static final class Budget {
        private int allowed;
        private Fields disruptedPods = Fields.EMPTY;
        private int spent;

        /** The verdicts that have read this budget since it last changed, by node. */
        private final Map<NodeInfo, Verdict> readers = new LinkedHashMap<>(4);
    }

    /** Which of one node's pods cannot be evicted within their budgets. */
    final class Verdict {
        final List<Pod> violating = new ArrayList<>();
        final List<Pod> others = new ArrayList<>();

        private final long version = selectorsVersion;
        private boolean outdated;

        boolean holds() {
            return !outdated && version == selectorsVersion;
        }
    }

    Budgets(Handle handle) {
        handle.view(Kind.POD_DISRUPTION_BUDGET).onChange(this::changed);
    }

    /** Charges the budgets with the pods, in their order. */
    Verdict judge(NodeInfo node, List<Pod> pods) {
        Verdict verdict = new Verdict();
        List<Budget> charged = new ArrayList<>(0);
        for (Pod pod : pods) {
            boolean violates = false;
            for (Budget budget : pod.labels().isEmpty() ? List.<Budget>of() : index.matching(pod)) {
                budget.readers.put(node, verdict);
                if (!budget.disruptedPods.has(pod.name())) {
                    violates |= ++budget.spent > budget.allowed;
                    charged.add(budget);
                }
            }
            (violates ? verdict.violating : verdict.others).add(pod);
        }
        charged.forEach(budget -> budget.spent = 0);
        return verdict;
    }

    private void changed(@Nullable Unstructured before, @Nullable Unstructured after) {
        Unstructured object = Objects.requireNonNull(after == null ? before : after);
        Budget budget = byKey.computeIfAbsent(object.key(), unseen -> new Budget());
        if (before == null || after == null || !before.selector().equals(after.selector())) {
            selectorsVersion++;
            Selector selector = after == null || after.selector().isEverything() ? Selector.NOTHING : after.selector();
            index.put(object.namespace(), selector, budget);
        }
        if (after == null) {
            byKey.remove(object.key());
            return;
        }
        int allowed = BudgetStatus.of(after).disruptionsAllowed();
        Fields disruptedPods = after.status().object("disruptedPods");
        if (allowed != budget.allowed || !disruptedPods.equals(budget.disruptedPods)) {
            budget.allowed = allowed;
            budget.disruptedPods = disruptedPods;
            budget.readers.values().forEach(verdict -> verdict.outdated = true);
            budget.readers.clear();
        }
    }
}

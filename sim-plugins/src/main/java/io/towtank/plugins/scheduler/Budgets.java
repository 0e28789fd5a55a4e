package io.towtank.plugins.scheduler;

import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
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
        private final List<List<Budget>> budgets;
        private boolean outdated;

        private Verdict(List<List<Budget>> budgets) {
            this.budgets = budgets;
        }

        boolean holds() {
            return !outdated && version == selectorsVersion;
        }
    }

    Budgets(Handle handle) {
        handle.view(Kind.POD_DISRUPTION_BUDGET).onChange(this::changed);
    }

    /** Charges the budgets with the pods, in their order. An earlier verdict on the same pods spares the lookups. */
    Verdict judge(NodeInfo node, List<Pod> pods, @Nullable Verdict earlier) {
        Verdict verdict =
                new Verdict(earlier != null && earlier.version == selectorsVersion ? earlier.budgets : budgetsOf(pods));
        for (int i = 0; i < pods.size(); i++) {
            Pod pod = pods.get(i);
            boolean violates = false;
            for (Budget budget : verdict.budgets.get(i)) {
                budget.readers.put(node, verdict);
                if (budget.disruptedPods.isEmpty() || !budget.disruptedPods.has(pod.name())) {
                    violates |= ++budget.spent > budget.allowed;
                }
            }
            (violates ? verdict.violating : verdict.others).add(pod);
        }
        verdict.budgets.forEach(charged -> charged.forEach(budget -> budget.spent = 0));
        return verdict;
    }

    private List<List<Budget>> budgetsOf(List<Pod> pods) {
        List<List<Budget>> budgets = new ArrayList<>(pods.size());
        pods.forEach(pod -> budgets.add(index.isEmpty() || pod.labels().isEmpty() ? List.of() : index.matching(pod)));
        return budgets;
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

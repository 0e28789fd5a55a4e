package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Workloads;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.whatif.Budgets.Budget;
import io.towtank.scenarios.whatif.Survival.Impact;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules of a survived loss, once the loss has been played. */
final class Judgement {
    private static final List<String> LABELS_OF_ONE_POD =
            List.of("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index");

    private final Simulation cluster;
    private final Terms terms;
    private final Reasons reasons;
    private final Budgets earlierBudgets;
    private final Budgets budgets;

    Judgement(Simulation cluster, Terms terms, Reasons reasons, Budgets earlierBudgets) {
        this.cluster = cluster;
        this.terms = terms;
        this.reasons = reasons;
        this.earlierBudgets = earlierBudgets;
        this.budgets = new Budgets(cluster);
    }

    /** The workloads that the loss touched or that fail, and the Services that fail though their workloads do not. */
    List<Impact> impacts(Map<Key<?>, Headcount> headcounts) {
        List<Impact> impacts = new ArrayList<>();
        Set<Key<?>> passed = new HashSet<>();
        Map<Key<?>, Integer> servicesOfOnePod = new HashMap<>();
        for (Headcount each : headcounts.values()) {
            if (each.isService()) {
                if (selectsOnePod(each)) {
                    workloadsOf(each).forEach(workload -> servicesOfOnePod.merge(workload, 1, Integer::sum));
                }
                continue;
            }
            boolean judged = terms.judges(each);
            String blocker = each.touched ? reasons.holdingUpDrain(each) : null;
            String fault = blocker == null && judged ? faultOf(each) : blocker;
            if (fault != null || (judged && each.touched)) {
                impacts.add(impact(each, fault, blocker == null));
            }
            if (judged && fault == null) {
                passed.add(each.key);
            }
        }
        for (Headcount each : headcounts.values()) {
            String fault = each.isService() && !each.wasDown && !terms.ignores(each) ? outageOf(each) : null;
            if (fault == null || each.pods.stream().allMatch(Pod::isMirror)) {
                continue;
            }
            // Where each member has a Service of its own, clients turn to the other members.
            boolean oneOfMany =
                    selectsOnePod(each) && workloadsOf(each).anyMatch(key -> servicesOfOnePod.getOrDefault(key, 0) > 1);
            if (!oneOfMany && (workloadsOf(each).allMatch(passed::contains) || isNamed(each))) {
                impacts.add(impact(each, fault, true));
            }
        }
        impacts.sort(Comparator.comparing(Impact::name));
        return List.copyOf(impacts);
    }

    private boolean isNamed(Headcount service) {
        return !terms.only().isEmpty() && terms.judges(service);
    }

    private Stream<Key<?>> workloadsOf(Headcount service) {
        return service.pods.stream().map(pod -> Workloads.of(cluster.server(), pod));
    }

    private boolean selectsOnePod(Headcount service) {
        return cluster.server().get(service.key) instanceof Unstructured object
                && LABELS_OF_ONE_POD.stream().anyMatch(object.spec().object("selector")::has);
    }

    private @Nullable String faultOf(Headcount workload) {
        if (workload.wasDown) {
            return "no pod served even before the loss: " + reasons.missing(workload);
        }
        if (!workload.canMove()) {
            return null;
        }
        List<Budget> own = budgets.of(workload);
        if (!workload.isWhole() && (own.isEmpty() || workload.account.serving() == 0)) {
            return reasons.missing(workload);
        }
        for (Budget budget : own) {
            // A budget may span several workloads, and one that is whole is not to blame for what the others lost.
            if (!budget.isMet() && !workload.isWhole()) {
                return budget.shortfall() + ": " + reasons.missing(workload);
            }
            if (!budget.isMet() && earlierBudgets.isUnmet(budget.object.key())) {
                return budget.shortfall() + "; it was short even before the loss";
            }
        }
        return outageOf(workload);
    }

    private @Nullable String outageOf(Headcount subject) {
        if (subject.account.isDown()) {
            return subject.isService() ? "no pod that it selects serves any more" : reasons.missing(subject);
        }
        Duration allowed = terms.allowedDowntime();
        return subject.downtime().compareTo(allowed) <= 0
                ? null
                : "no pod served for a time, and "
                        + (allowed.isZero() ? "no downtime is" : "only " + Durations.format(allowed.toNanos()) + " is")
                        + " allowed";
    }

    private Impact impact(Headcount subject, @Nullable String fault, boolean free) {
        boolean recovered = free && subject.isWhole() && !subject.wasDown && !subject.account.isDown();
        return new Impact(
                subject.key,
                new Impact.Counts(
                        subject.wasDown,
                        subject.before,
                        subject.lowest,
                        subject.isWhole() && subject.isBatch() ? subject.before : subject.account.serving()),
                subject.downtime(),
                recovered ? subject.recoveredAfter : null,
                fault == null,
                fault == null && !recovered
                        ? "short of pods, but within its budget: " + reasons.missing(subject)
                        : fault);
    }
}

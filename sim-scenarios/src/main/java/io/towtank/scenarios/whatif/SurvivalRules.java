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
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which workloads and Services survived, once a loss has been played. */
final class SurvivalRules {
    private static final List<String> LABELS_OF_ONE_POD =
            List.of("statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index");

    private final Simulation cluster;
    private final SurvivalOptions options;
    private final Reasons reasons;
    private final Budgets earlierBudgets;
    private @Nullable Budgets budgets;

    SurvivalRules(Simulation cluster, SurvivalOptions options, Reasons reasons, Budgets earlierBudgets) {
        this.cluster = cluster;
        this.options = options;
        this.reasons = reasons;
        this.earlierBudgets = earlierBudgets;
    }

    /** The workloads that the loss touched or that fail, and the Services that fail though their workloads do not. */
    List<Impact> impacts(Map<Key<?>, WorkloadTracker> trackers) {
        List<Impact> impacts = new ArrayList<>();
        Set<Key<?>> notPassed = new HashSet<>();

        for (WorkloadTracker each : trackers.values()) {
            if (each.isService()) {
                continue;
            }
            boolean judged = options.judges(each);
            String blocker = each.affected ? reasons.holdingUpDrain(each) : null;
            String failure = blocker == null && judged ? whyNotSurvived(each) : blocker;
            if (failure != null || (judged && each.affected)) {
                impacts.add(impact(each, failure, blocker == null));
            }
            if (!judged || failure != null) {
                notPassed.add(each.key);
            }
        }
        Map<Key<?>, Long> servicesOfOnePod = null;
        for (WorkloadTracker each : trackers.values()) {
            String failure = each.isService() && !each.wasDown && !options.ignores(each) ? whyDown(each) : null;
            if (failure == null || each.pods.stream().allMatch(Pod::isMirror)) {
                continue;
            }
            if (servicesOfOnePod == null) {
                servicesOfOnePod = servicesOfOnePod(trackers.values());
            }
            // Where each member has a Service of its own, clients turn to the other members.
            boolean oneOfMany = selectsOnePod(each)
                    && workloadsOf(each).map(servicesOfOnePod::get).anyMatch(count -> count > 1);
            if (!oneOfMany
                    && (workloadsOf(each).allMatch(key -> trackers.containsKey(key) && !notPassed.contains(key))
                            || isNamed(each))) {
                impacts.add(impact(each, failure, true));
            }
        }
        impacts.sort(Comparator.comparing(Impact::name));
        return List.copyOf(impacts);
    }

    /** How many Services select a single pod of each workload. */
    private Map<Key<?>, Long> servicesOfOnePod(Collection<WorkloadTracker> all) {
        return all.stream()
                .filter(each -> each.isService() && selectsOnePod(each))
                .flatMap(this::workloadsOf)
                .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    }

    private boolean isNamed(WorkloadTracker service) {
        return !options.only().isEmpty() && options.judges(service);
    }

    private Stream<Key<?>> workloadsOf(WorkloadTracker service) {
        return service.pods.stream().map(pod -> Workloads.of(cluster.server(), pod));
    }

    private boolean selectsOnePod(WorkloadTracker service) {
        return cluster.server().get(service.key) instanceof Unstructured object
                && LABELS_OF_ONE_POD.stream().anyMatch(object.spec().object("selector")::has);
    }

    private @Nullable String whyNotSurvived(WorkloadTracker workload) {
        if (workload.wasDown) {
            return "no pod served even before the loss: " + reasons.missing(workload);
        }
        if (!workload.canMove()) {
            return null;
        }
        if (workload.hasNeededPods() && earlierBudgets.areMet()) {
            return whyDown(workload);
        }
        List<Budget> own = budgets().of(workload);
        if (!workload.hasNeededPods() && (own.isEmpty() || workload.account.serving() == 0)) {
            return reasons.missing(workload);
        }
        for (Budget budget : own) {
            // A budget may span several workloads. One that has all its pods is not to blame for the others.
            if (!budget.isMet() && !workload.hasNeededPods()) {
                return budget.shortfall() + ": " + reasons.missing(workload);
            }
            if (!budget.isMet() && earlierBudgets.isUnmet(budget.object.key())) {
                return budget.shortfall() + "; it was short even before the loss";
            }
        }
        return whyDown(workload);
    }

    /** Counting reads every pod, and most losses need no count. */
    private Budgets budgets() {
        if (budgets == null) {
            budgets = new Budgets(cluster);
        }
        return budgets;
    }

    private @Nullable String whyDown(WorkloadTracker subject) {
        if (subject.account.isDown()) {
            return subject.isService() ? "no pod that it selects serves any more" : reasons.missing(subject);
        }
        Duration allowed = options.allowedDowntime();
        return subject.downtime().compareTo(allowed) <= 0
                ? null
                : "no pod served for a time, and "
                        + (allowed.isZero() ? "no downtime is" : "only " + Durations.format(allowed.toNanos()) + " is")
                        + " allowed" + reasons.delay(subject);
    }

    private Impact impact(WorkloadTracker subject, @Nullable String failure, boolean drainable) {
        boolean recovered = drainable && subject.hasNeededPods() && !subject.wasDown && !subject.account.isDown();
        return new Impact(
                subject.key,
                new Impact.Counts(
                        subject.wasDown,
                        subject.before,
                        subject.lowest,
                        subject.hasNeededPods() && subject.isBatch() ? subject.before : subject.account.serving()),
                subject.downtime(),
                recovered ? subject.recoveredAfter : null,
                failure == null,
                failure == null && !recovered
                        ? "short of pods, but within its budget: " + reasons.missing(subject)
                        : failure);
    }
}

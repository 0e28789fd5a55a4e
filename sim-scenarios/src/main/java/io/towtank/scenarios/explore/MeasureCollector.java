package io.towtank.scenarios.explore;

import io.towtank.core.Simulation;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.rules.ScaleTarget;
import io.towtank.core.availability.Account;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.journal.Change;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.scenarios.Conclusion;
import io.towtank.scenarios.ListedGap;
import io.towtank.scenarios.Play;
import io.towtank.scenarios.Result;
import io.towtank.scenarios.Scenario;
import io.towtank.scenarios.Verdict;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Folds the journal of one run into its measures as it is written, so they do not depend on what it retains. */
final class MeasureCollector {
    /** Follows the title of a check that failed in the model, where a gap may be the reason. */
    static final String DOUBTED = ", but a gap bears on it";

    /** What is kept of a run. The values are by the ordinal of their {@link Measure}; NaN is none. It ends short if a long-running workload then lacks serving pods, or another has never run. The workloads that are off want no pods at the end, and no autoscaler has chosen that. */
    record Measurements(
            long seed,
            List<Double> values,
            List<String> failedChecks,
            List<String> warnings,
            Conclusion conclusion,
            List<ListedGap> gaps,
            boolean endsShort,
            List<String> off) {
        double value(Measure measure) {
            return values.get(List.of(Measure.values()).indexOf(measure));
        }
    }

    private final PendingTimes pending = new PendingTimes();
    private final Utilization cpu = new Utilization(Resources::cpu);
    private final Utilization memory = new Utilization(Resources::memory);
    private final DeviceUtilization devices = new DeviceUtilization();
    private final TimeIntegral unbilledNodes = new TimeIntegral();
    private final Set<String> unbilled = new HashSet<>();
    private final Fleet fleet;
    private final List<String> groups;
    private long evictions;
    private long nodeFailures;

    private MeasureCollector(Simulation simulation) {
        fleet = simulation.service(Fleet.class);
        groups = simulation.service(Cloud.class).groups().stream()
                .map(NodeGroup::name)
                .toList();
        long start = simulation.world().now();
        for (Kind<?> kind : List.of(Kind.NODE, Kind.POD, Kind.RESOURCE_SLICE, Kind.RESOURCE_CLAIM)) {
            simulation.server().list(kind).forEach(object -> fold(start, null, object, false));
        }
        simulation.journal().subscribe(entry -> {
            if (entry instanceof Change change) {
                fold(change.time(), change.before(), change.object(), change.removed());
            }
        });
    }

    static Measurements measure(Scenario scenario, long seed) {
        Play play = scenario.start(seed);
        MeasureCollector collector = new MeasureCollector(play.simulation());
        Result result = withSomeLength(Sweep.finish(scenario, play), play);
        collector.pending.close(result.simulation().world().now());
        return new Measurements(
                seed,
                List.of(Measure.values()).stream()
                        .map(measure -> collector.read(measure, result))
                        .toList(),
                result.failures().stream()
                        .filter(Verdict::failed)
                        .map(check -> check.title() + (check.gaps().isEmpty() ? "" : DOUBTED))
                        .distinct()
                        .toList(),
                result.simulation().warnings(),
                result.conclusion(),
                ListedGap.merged(ListedGap.onEverything(result.diagnostics()), result.gaps()),
                result.availability().stream()
                        .anyMatch(account -> account.serving() < account.wanted()
                                && (isLongRunning(account) || (!account.hasServed() && !isOf(account, Kind.SERVICE)))),
                result.availability().stream()
                        .filter(account ->
                                account.wanted() == 0 && isLongRunning(account) && !hasScaledToZero(account, result))
                        .map(Account::name)
                        .toList());
    }

    /** A cluster that is settled at time 0 has run up no bill, from which its rate of cost could be read. */
    private static Result withSomeLength(Result result, Play play) {
        if (!result.endedAt().isZero() || !play.simulation().isSettled()) {
            return result;
        }
        play.simulation().runFor(Duration.ofSeconds(1));
        return play.stop();
    }

    private static boolean hasScaledToZero(Account account, Result result) {
        Kinds kinds = result.simulation().service(Kinds.class);
        return account.hasServed()
                && result.simulation().server().list(Kind.HORIZONTAL_POD_AUTOSCALER).stream()
                        .anyMatch(autoscaler ->
                                ScaleTarget.of(autoscaler).key(kinds).equals(account.key()));
    }

    private void fold(long time, @Nullable ApiObject before, ApiObject object, boolean removed) {
        devices.fold(time, before, object, removed);
        if (object instanceof Pod pod) {
            fold(time, (Pod) before, pod, removed);
        } else if (object instanceof Node node) {
            fold(time, (Node) before, node, removed);
        }
    }

    private void fold(long time, @Nullable Pod before, Pod pod, boolean removed) {
        pending.update(time, pod, removed);
        evictions += before != null && isDisrupted(pod) && !isDisrupted(before) ? 1 : 0;
        Pod after = removed ? null : pod;
        cpu.replace(time, before, after);
        memory.replace(time, before, after);
    }

    private void fold(long time, @Nullable Node before, Node node, boolean removed) {
        nodeFailures += before != null && before.isReady() && !node.isReady() ? 1 : 0;
        if (removed || isBilled(node)) {
            unbilled.remove(node.name());
        } else if (!node.meta().isTerminating()) {
            unbilled.add(node.name());
        }
        unbilledNodes.set(time, unbilled.size());
        cpu.update(time, node, removed);
        memory.update(time, node, removed);
    }

    private static boolean isDisrupted(Pod pod) {
        return pod.status().conditions().isTrue(Condition.DISRUPTION_TARGET);
    }

    private boolean isBilled(Node node) {
        String group = NodeGroup.nameOf(node);
        return fleet.exists(node.name()) || (group != null && groups.contains(group));
    }

    private static double lowestAvailability(Result result) {
        return result.availability().stream()
                .filter(account -> isOf(account, Kind.DEPLOYMENT, Kind.STATEFUL_SET)
                        || !Kind.builtIn().contains(account.key().kind()))
                .mapToDouble(Account::lowestShare)
                .filter(share -> !Double.isNaN(share))
                .min()
                .orElse(Double.NaN);
    }

    private static double mostDowntime(Result result) {
        return result.availability().stream()
                .map(account -> account.wanted() > 0 && !account.hasServed() && isLongRunning(account)
                        ? result.endedAt()
                        : account.downtime())
                .mapToDouble(downtime -> (double) downtime.toNanos() / Times.SECOND)
                .max()
                .orElse(Double.NaN);
    }

    private static boolean isLongRunning(Account account) {
        return !isOf(account, Kind.POD, Kind.JOB, Kind.CRON_JOB, Kind.SERVICE);
    }

    private static boolean isOf(Account account, Kind<?>... kinds) {
        return List.of(kinds).contains(account.key().kind());
    }

    private double read(Measure measure, Result result) {
        long end = result.simulation().world().now();
        return switch (measure) {
            case PENDING_MEDIAN -> pending.percentile(50);
            case PENDING_P99 -> pending.percentile(99);
            case LOWEST_AVAILABILITY -> lowestAvailability(result);
            case DOWNTIME -> mostDowntime(result);
            case UNSERVED_CPU -> result.simulation().availability().unservedCpu();
            case EVICTIONS -> evictions;
            case NODE_FAILURES -> nodeFailures;
            case CPU_UTILIZATION -> cpu.share(end);
            case CPU_IMBALANCE -> cpu.imbalance(end);
            case MEMORY_UTILIZATION -> memory.share(end);
            case MEMORY_IMBALANCE -> memory.imbalance(end);
            case GPU_UTILIZATION -> devices.highestShare(true, end);
            case EXTENDED_UTILIZATION -> devices.highestShare(false, end);
            case DEVICE_UTILIZATION -> devices.deviceShare(end);
            case NODE_HOURS ->
                unbilledNodes.total(end) / Times.HOUR
                        + result.bills().stream()
                                .mapToDouble(Result.Bill::nodeHours)
                                .sum();
            case COST -> result.bills().stream().mapToDouble(Result.Bill::cost).sum();
            case DURATION -> (double) result.endedAt().toNanos() / Times.SECOND;
            case FAILED_CHECKS ->
                result.verdicts().stream().filter(Verdict::failed).count();
            case FAILED_RUNS -> result.verdicts().stream().anyMatch(Verdict::failed) ? 1 : 0;
        };
    }
}

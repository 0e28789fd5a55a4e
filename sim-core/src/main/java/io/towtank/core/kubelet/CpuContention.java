package io.towtank.core.kubelet;

import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Follows the CPU of a node whose containers could get less than they ask for, and counts the load that this costs. */
final class CpuContention {
    static final long PRECISION = 10 * Times.MILLISECOND;
    private static final int MOST_REMEMBERED = 64;

    private final Kubelet kubelet;
    private final NodeUsage usage;
    private final Map<Long, CpuShares> sharesByTime = new HashMap<>();
    private final Map<Long, Long> endsByTime = new HashMap<>();
    private long rememberedVersion;
    private Set<SharedLoad> watched = Set.of();
    private long possibleUntil = Times.NEVER;
    private long countedUntil;
    private @Nullable OverloadMonitor overloads;

    CpuContention(Kubelet kubelet, NodeUsage usage) {
        this.kubelet = kubelet;
        this.usage = usage;
    }

    boolean isPossibleAt(long time) {
        return time < possibleUntil;
    }

    /** Must follow each change of a demand on the node, within the same instant. */
    void replan() {
        long now = kubelet.context().now();
        uncountedLosses().forEach(SharedLoad::addLost);
        countedUntil = now;
        boolean possible = usage.mayRunOutOfCpu()
                || kubelet.workers().stream()
                        .anyMatch(worker -> NodeUsage.mayPassPodLimit(worker, Resources.CPU)
                                || Arrays.stream(worker.containers).anyMatch(OverloadMonitor::mayOverloadAtLimit));
        if (possible || isPossibleAt(now)) {
            usage.recentWorkers().forEach(kubelet.shared()::usageChanged);
        }
        possibleUntil = possible ? Times.FOREVER : Math.min(possibleUntil, now);
        Set<SharedLoad> loads = new LinkedHashSet<>();
        if (possible) {
            usage.forEachContainer(container -> {
                Demand demand = container.demand();
                SharedLoad load = demand == null ? null : demand.cpuLoad();
                if (load != null) {
                    loads.add(load);
                }
                if (overloads == null && container.plan.overloadAt() > 0) {
                    overloads = new OverloadMonitor(kubelet.context(), usage, this);
                }
            });
        }
        if (!loads.equals(watched)) {
            watched.forEach(load -> load.setWatcher(this, loads.contains(load)));
            loads.forEach(load -> load.setWatcher(this, true));
            watched = loads;
        }
        if (overloads != null) {
            overloads.replan();
        }
    }

    double uncountedLoss(SharedLoad load) {
        return uncountedLosses().getOrDefault(load, 0.0);
    }

    /** In millicores times nanoseconds. */
    private Map<SharedLoad, Double> uncountedLosses() {
        Map<SharedLoad, Double> losses = new LinkedHashMap<>();
        long now = kubelet.context().now();
        long next = countedUntil;
        while (next < now && !watched.isEmpty()) {
            long from = next;
            next = Math.min(now, linearUntil(from));
            double span = (double) (next - from);
            CpuShares first = sharesAt(from);
            CpuShares last = sharesAt(next - 1);
            usage.forEachContainer(container -> {
                Demand demand = container.demandAt(from);
                SharedLoad load = demand == null ? null : demand.cpuLoad();
                if (load != null) {
                    losses.merge(
                            load, (first.lostShare(container) + last.lostShare(container)) / 2 * span, Double::sum);
                }
            });
        }
        return losses;
    }

    long granted(ContainerUsage container, long time) {
        return Math.round(sharesAt(time).granted(container));
    }

    /** Until when what every container asks for and gets keeps to a straight line. */
    long linearUntil(long time) {
        forgetIfStale();
        Long known = endsByTime.get(time);
        if (known != null) {
            return known;
        }
        long end = earliest(container -> container.demandLinearUntil(time));
        if (end != Times.FOREVER && !sharesAt(time).hasSameRegime(sharesAt(end - 1))) {
            CpuShares first = sharesAt(time);
            end = Forecast.bisect(time, end - 1, PRECISION, later -> !first.hasSameRegime(compute(later)));
        }
        endsByTime.put(time, end);
        return end;
    }

    long steadyUntil(long time) {
        return earliest(container -> container.demandSteadyUntil(time));
    }

    private long earliest(ToLongFunction<ContainerUsage> time) {
        long earliest = Times.FOREVER;
        for (PodWorker worker : usage.recentWorkers()) {
            for (ContainerUsage container : worker.containers) {
                earliest = Math.min(earliest, time.applyAsLong(container));
            }
        }
        return earliest;
    }

    private CpuShares sharesAt(long time) {
        forgetIfStale();
        return sharesByTime.computeIfAbsent(time, this::compute);
    }

    private CpuShares compute(long time) {
        return new CpuShares(usage.recentWorkers(), usage.cpuCapacity(), time);
    }

    private void forgetIfStale() {
        long version = kubelet.shared().usageVersion();
        if (version != rememberedVersion || sharesByTime.size() + endsByTime.size() > MOST_REMEMBERED) {
            rememberedVersion = version;
            sharesByTime.clear();
            endsByTime.clear();
        }
    }
}

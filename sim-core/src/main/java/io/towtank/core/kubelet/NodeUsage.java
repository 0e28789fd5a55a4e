package io.towtank.core.kubelet;

import io.towtank.core.model.Node;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The most that a node's containers could use together. Nothing watches a resource of which the node could not run
 * short even then.
 */
final class NodeUsage {
    private record Ended(PodWorker worker, long time) {}

    private final Kubelet kubelet;

    /** The pods that ended so lately that the metrics server may still ask about them. */
    private final ArrayDeque<Ended> ended = new ArrayDeque<>(0);

    private @Nullable EvictionManager evictions;
    private @Nullable OomKiller oomKiller;
    private @Nullable CpuContention contention;

    private long cpuPeak;
    private long memoryPeak;
    private long diskPeak;
    private long cpuCapacity;
    private long safeMemory;
    private long kernelMemory;

    /** The container that last added to the node's load, and when. */
    private @Nullable ContainerUsage lastFiller;

    private long filledAt;

    NodeUsage(Kubelet kubelet) {
        this.kubelet = kubelet;
    }

    /** A container's demand has changed, and its peaks by that much. */
    void changed(ContainerUsage container, long cpu, long memory, long disk) {
        cpuPeak += cpu;
        memoryPeak += memory;
        diskPeak += disk;
        container.worker.usageChanged();
        kubelet.shared().usageChanged(container.worker);
        if (memory > 0 || disk > 0) {
            container.filledBy = kubelet.context().cause();
            lastFiller = container;
            filledAt = kubelet.context().now();
        }
        if (oomKiller == null && mayPassPodLimit(container.worker, Resources.MEMORY)) {
            oomKiller = new OomKiller(kubelet, this);
        }
        if (contention == null
                && (mayPassPodLimit(container.worker, Resources.CPU)
                        || OverloadMonitor.mayOverloadAtLimit(container))) {
            contention = new CpuContention(kubelet, this);
        }
        replan();
    }

    boolean hasContention() {
        return contention != null;
    }

    void resourcesChanged() {
        Node node = kubelet.node();
        EvictionThresholds thresholds = EvictionThresholds.ofMemory(kubelet.config(), node);
        cpuCapacity = Math.max(node.capacity().cpu(), node.allocatable().cpu());
        safeMemory = Math.min(thresholds.safe(), hangLevel() - 1);
        // On a node that is set to hang, the kernel thrashes where it would otherwise kill.
        kernelMemory = thresholds.nominal == 0 || kubelet.config().hangAt != null ? Long.MAX_VALUE : thresholds.forPods;
        if (cpuPeak > 0 || memoryPeak > 0 || diskPeak > 0) {
            replan();
        }
    }

    void replan() {
        kubelet.shared().usageChangedQuietly();
        if (evictions == null && (memoryPeak > safeMemory || diskPeak > 0)) {
            evictions = new EvictionManager(kubelet, this);
        }
        if (oomKiller == null && memoryPeak > kernelMemory) {
            oomKiller = new OomKiller(kubelet, this);
        }
        if (contention == null && mayRunOutOfCpu()) {
            contention = new CpuContention(kubelet, this);
        }
        if (oomKiller != null) {
            oomKiller.replan();
        }
        if (evictions != null) {
            evictions.replan();
        }
        if (contention != null) {
            contention.replan();
        }
    }

    void ended(PodWorker worker) {
        while (!ended.isEmpty() && ended.getFirst().time() < kubelet.shared().statsHorizon()) {
            ended.removeFirst();
        }
        ended.addLast(new Ended(worker, kubelet.context().now()));
    }

    /** The pods that run, and those that have lately ended. */
    List<PodWorker> recentWorkers() {
        List<PodWorker> all = new ArrayList<>(kubelet.workers());
        ended.forEach(each -> all.add(each.worker()));
        return all;
    }

    void forEachContainer(Consumer<ContainerRun> action) {
        for (PodWorker worker : recentWorkers()) {
            for (ContainerRun container : worker.containers) {
                action.accept(container);
            }
        }
    }

    /** Null if each container gets all that its own limit allows at that time. */
    @Nullable
    CpuContention contentionAt(long time) {
        return contention != null && contention.isPossibleAt(time) ? contention : null;
    }

    boolean mayRunOutOfCpu() {
        return cpuCapacity > 0 && cpuPeak > cpuCapacity;
    }

    long cpuCapacity() {
        return cpuCapacity;
    }

    /** Beyond this much memory in pods, the kernel kills. */
    long kernelMemory() {
        return kernelMemory;
    }

    /** At this much memory in pods, the node hangs. */
    long hangLevel() {
        Threshold hangAt = kubelet.config().hangAt;
        long nominal = EvictionThresholds.nominal(kubelet.node(), Resources.MEMORY);
        return hangAt == null || nominal == 0 ? Long.MAX_VALUE : hangAt.of(nominal);
    }

    /** The cause of a shortage among those pods: what started the last arrival, or a container that has since grown by more. */
    long filledBy(List<PodWorker> workers, String resource) {
        long now = kubelet.context().now();
        ToLongFunction<ContainerRun> used =
                container -> forecast(container, resource).at(now);
        ToLongFunction<ContainerRun> added = container -> {
            Demand demand = container.demand();
            return demand == null || container.equals(lastFiller)
                    ? used.applyAsLong(container)
                    : demand.growth(resource, filledAt, now);
        };
        return workers.stream()
                .flatMap(worker -> Arrays.stream(worker.containers))
                .max(Comparator.comparingLong(added).thenComparingLong(used))
                .map(container -> container.filledBy)
                .orElse(0L);
    }

    /** What those pods use of memory or ephemeral storage from now on. */
    static Forecast forecast(List<PodWorker> workers, String resource) {
        List<Forecast> parts = new ArrayList<>();
        for (PodWorker worker : workers) {
            for (ContainerRun container : worker.containers) {
                parts.add(forecast(container, resource));
            }
        }
        return Forecast.sum(parts);
    }

    /** A container's memory counts until it is killed for its own limit. */
    static Forecast forecast(ContainerRun container, String resource) {
        Demand demand = container.demand();
        if (demand == null) {
            return Forecast.sum(List.of());
        }
        return resource.equals(Resources.MEMORY) ? demand.memory().until(container.oomAt()) : demand.disk();
    }

    /** The pod-level limit, or 0. */
    static long podLimit(PodSpec spec, String resource) {
        return spec.fields().has("resources")
                ? spec.fields()
                        .object("resources")
                        .object("limits", Resources::of)
                        .get(resource)
                : 0;
    }

    static boolean mayPassPodLimit(PodWorker worker, String resource) {
        long limit = podLimit(worker.pod().spec(), resource);
        if (limit == 0) {
            return false;
        }
        Function<Demand, Long> peak = resource.equals(Resources.CPU) ? Demand::cpuPeak : Demand::memoryPeak;
        long sum = 0;
        for (ContainerUsage container : worker.containers) {
            Demand demand = container.demand();
            sum += demand == null ? 0 : peak.apply(demand);
        }
        return sum > limit;
    }

    static String roughly(long bytes) {
        return (bytes >> 20) + "Mi";
    }
}

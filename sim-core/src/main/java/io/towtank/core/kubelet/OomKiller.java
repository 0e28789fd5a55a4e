package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.Container;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernel's OOM killer, for a pod that passes its own memory limit and for a node that is full. */
final class OomKiller {
    private static final long GUARANTEED = -997;
    private static final long BEST_EFFORT = 1000;

    private final Kubelet kubelet;
    private final NodeUsage usage;
    private final ActorContext context;
    private final Alarm planning;
    private @Nullable Timer timer;

    OomKiller(Kubelet kubelet, NodeUsage usage) {
        this.kubelet = kubelet;
        this.usage = usage;
        this.context = kubelet.context();
        this.planning = new Alarm(context, this::plan);
    }

    void replan() {
        if (timer != null) {
            timer.cancel();
        }
        planning.ringBy(context.now());
    }

    private void plan() {
        long earliest = Times.FOREVER;
        for (PodWorker worker : kubelet.workers()) {
            if (NodeUsage.mayPassPodLimit(worker, Resources.MEMORY)) {
                long limit = NodeUsage.podLimit(worker.pod().spec(), Resources.MEMORY);
                String what = "its pod passed its memory limit of " + Quantity.of(Resources.MEMORY, limit);
                earliest = watch(List.of(worker), limit, what, earliest);
            }
        }
        long level = usage.kernelMemory();
        if (level != Long.MAX_VALUE) {
            String what = "the node's pods filled all the " + NodeUsage.roughly(level) + " of memory that they have";
            // A force-deleted pod's room has been given away, and its memory is as good as freed.
            watch(kubelet.workers().stream().filter(kubelet::isAdmitted).toList(), level, what, earliest);
        }
    }

    /** Sets the timer for when those pods pass the limit, if that is before the earliest time so far. */
    private long watch(List<PodWorker> workers, long limit, String what, long earliest) {
        long time = NodeUsage.forecast(workers, Resources.MEMORY).firstMoment(context.now(), used -> used > limit);
        if (time >= earliest) {
            return earliest;
        }
        if (timer != null) {
            timer.cancel();
        }
        timer = context.at(time, () -> kill(workers, limit, what));
        return time;
    }

    private void kill(List<PodWorker> workers, long limit, String what) {
        ContainerRun victim = workers.stream()
                .flatMap(worker -> Arrays.stream(worker.containers))
                .filter(container -> memoryOf(container) > 0)
                .max(Comparator.comparingDouble(
                        container -> 1000.0 * (double) memoryOf(container) / (double) limit + adjustment(container)))
                .orElseThrow();
        long used = memoryOf(victim);
        String name = victim.spec.name();
        context.setCause(usage.filledBy(workers, Resources.MEMORY));
        context.note(
                victim.worker.pod().key(),
                () -> what + ", and the kernel killed container " + name + ", which used " + NodeUsage.roughly(used)
                        + " and had the highest OOM score");
        victim.killForMemory();
    }

    private long memoryOf(ContainerRun container) {
        return NodeUsage.forecast(container, Resources.MEMORY).at(context.now());
    }

    /** The {@code oom_score_adj} that the kubelet gives it. */
    private double adjustment(ContainerRun container) {
        PodSpec pod = container.worker.pod().spec();
        if (pod.fields().string("priorityClassName", "").equals("system-node-critical")) {
            return GUARANTEED;
        }
        return switch (pod.qosClass()) {
            case GUARANTEED -> GUARANTEED;
            case BEST_EFFORT -> BEST_EFFORT;
            case BURSTABLE -> (double) burstableAdjustment(container.spec, pod);
        };
    }

    private long burstableAdjustment(Container container, PodSpec pod) {
        long request = container.requests().memory();
        if (container.role() == Container.Role.SIDECAR) {
            long leastOfMain = pod.containers().stream()
                    .mapToLong(main -> main.requests().memory())
                    .min()
                    .orElse(0);
            request = Math.max(request, leastOfMain);
        }
        if (pod.fields().object("resources").object("requests").has(Resources.MEMORY)) {
            // What the pod requests beyond its containers is divided among them.
            long ofContainers = pod.allContainers().stream()
                    .mapToLong(each -> each.requests().memory())
                    .sum();
            request += Math.max(0, pod.requests().memory() - ofContainers)
                    / pod.allContainers().size();
        }
        long capacity = Math.max(1, EvictionThresholds.nominal(kubelet.node(), Resources.MEMORY));
        long share = (long) (1000.0 * (double) request / (double) capacity);
        return Math.max(1000 + GUARANTEED, Math.min(BEST_EFFORT - 1, 1000 - share));
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Beat;
import io.towtank.core.kubelet.EvictionThresholds.Signal;
import io.towtank.core.model.Container;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * The kubelet's eviction manager, for memory and disk. The real one looks every 10 s; this one works out the first of
 * those ticks at which it would see something new, and sleeps until then.
 */
final class EvictionManager {
    private static final long CLEANUP = Times.SECOND;

    private final Kubelet kubelet;
    private final NodeUsage usage;
    private final ActorContext context;
    private final PressureMonitor memory;
    private final PressureMonitor disk;
    private final Alarm planning;
    private final Beat beat;
    private final Alarm crossing;
    private final Alarm notification;
    private final Alarm hanging;
    private boolean evicting;

    EvictionManager(Kubelet kubelet, NodeUsage usage) {
        this.kubelet = kubelet;
        this.usage = usage;
        this.context = kubelet.context();
        this.memory = new PressureMonitor(kubelet, Resources.MEMORY);
        this.disk = new PressureMonitor(kubelet, Resources.EPHEMERAL_STORAGE);
        this.planning = new Alarm(context, this::plan);
        long tick = PressureMonitor.TICK;
        this.beat = new Beat(context, context.now() + context.random().nextLong(tick), tick, this::look);
        this.crossing = new Alarm(context, beat::wake);
        this.notification = new Alarm(context, this::look);
        this.hanging = new Alarm(context, this::hang);
    }

    void replan() {
        hanging.cancel();
        planning.ringBy(context.now());
    }

    private void plan() {
        long now = context.now();
        long level = usage.hangLevel();
        hanging.resetTo(
                level == Long.MAX_VALUE ? Times.FOREVER : memory.usage().firstMoment(now, used -> used >= level));
        List<PodWorker> candidates = candidates();
        long memoryCrossing = evicting ? Times.FOREVER : memory.nextCrossing(now);
        long due = Math.min(
                Math.min(memoryCrossing, memory.nextDeadline(!candidates.isEmpty())),
                Math.min(disk.nextCrossing(now), disk.nextDeadline(!candidates.isEmpty())));
        for (PodWorker worker : candidates) {
            for (StorageLimit limit : limitsOf(worker)) {
                due = Math.min(due, limit.passedAt(now));
            }
        }
        crossing.resetTo(evicting ? Times.FOREVER : due);
        notification.resetTo(kubelet.config().isNotifiedOfMemory ? memoryCrossing : Times.FOREVER);
    }

    private void hang() {
        String used = NodeUsage.roughly(memory.usage().at(context.now()));
        context.setCause(usage.filledBy(kubelet.workers(), Resources.MEMORY));
        kubelet.machine()
                .hang(() -> context.note(
                        kubelet.node().key(), () -> "the node hangs: its pods use " + used + " of memory"));
    }

    private void look() {
        if (evicting) {
            return;
        }
        Signal ofMemory = memory.look(context.now());
        Signal ofDisk = disk.look(context.now());
        if (!evictForLimit()) {
            if (ofMemory != null) {
                reclaim(memory, ofMemory);
            } else if (ofDisk != null) {
                reclaim(disk, ofDisk);
            }
        }
        replan();
    }

    private boolean evictForLimit() {
        for (PodWorker worker : candidates()) {
            for (StorageLimit limit : limitsOf(worker)) {
                long used = limit.usage().at(context.now());
                if (used > limit.bytes()) {
                    context.setCause(usage.filledBy(List.of(worker), Resources.EPHEMERAL_STORAGE));
                    evict(
                            worker,
                            0,
                            StopReason.overLimit(limit.message()),
                            () -> "it has filled " + NodeUsage.roughly(used) + " of ephemeral storage, over a limit of "
                                    + NodeUsage.roughly(limit.bytes()));
                    return true;
                }
            }
        }
        return false;
    }

    private List<StorageLimit> limitsOf(PodWorker worker) {
        return kubelet.config().isolatesStorage ? StorageLimit.of(worker) : List.of();
    }

    private List<PodWorker> candidates() {
        return kubelet.workers().stream().filter(worker -> !worker.isCritical()).toList();
    }

    /**
     * Pods without statistics go first; then those above their request; then the lower priority; then the larger
     * excess. QoS plays no part.
     */
    private void reclaim(PressureMonitor monitor, Signal signal) {
        String resource = monitor.resource;
        context.setCause(usage.filledBy(kubelet.workers(), resource));
        kubelet.events()
                .warning(kubelet.node().key(), "EvictionThresholdMet", () -> "Attempting to reclaim " + resource);
        PodWorker victim = candidates().stream()
                .min(Comparator.<PodWorker, Boolean>comparing(
                                worker -> Arrays.stream(worker.containers).anyMatch(ContainerRun::hasStarted))
                        .thenComparing(worker -> excess(worker, resource) <= 0)
                        .thenComparingInt(worker -> worker.pod().spec().priority())
                        .thenComparingLong(worker -> -excess(worker, resource)))
                .orElse(null);
        if (victim != null) {
            long used = monitor.usage().at(context.now());
            String message = "The node was low on resource: " + resource + ". Threshold quantity: "
                    + signal.rule().level().text(monitor.thresholds().nominal) + ", available: "
                    + bytes(signal.available(used)) + ". " + containersAboveRequest(victim, resource);
            long own = victim.pod().spec().gracePeriodSeconds();
            evict(
                    victim,
                    signal.rule().isSoft() ? Math.max(0, Math.min(own, kubelet.config().maxPodGrace)) : 0,
                    StopReason.evicted(message),
                    () -> "the node's pods use " + NodeUsage.roughly(used) + " of " + resource);
        }
    }

    private long excess(PodWorker worker, String resource) {
        return NodeUsage.forecast(List.of(worker), resource).at(context.now()) - worker.requests.get(resource);
    }

    private String containersAboveRequest(PodWorker worker, String resource) {
        StringBuilder text = new StringBuilder();
        for (ContainerRun container : worker.containers) {
            Container spec = container.spec;
            long used = NodeUsage.forecast(container, resource).at(context.now());
            if (used > spec.requests().get(resource)) {
                Object request =
                        spec.fields().object("resources").object("requests").get(resource);
                text.append("Container " + spec.name() + " was using " + bytes(used) + ", request is "
                        + (request == null ? "0" : Quantity.parse(request)) + ", has larger consumption of " + resource
                        + ". ");
            }
        }
        return text.toString();
    }

    private void evict(PodWorker victim, long graceSeconds, StopReason reason, Supplier<String> because) {
        context.note(victim.pod().key(), () -> "the kubelet evicts it: " + because.get());
        victim.warning(reason.reason(), reason::message);
        evicting = true;
        victim.stop(graceSeconds, reason);
        victim.afterEnd(() -> context.after(CLEANUP, () -> {
            evicting = false;
            look();
        }));
    }

    private static Quantity bytes(long amount) {
        return Quantity.of(Resources.MEMORY, amount);
    }
}

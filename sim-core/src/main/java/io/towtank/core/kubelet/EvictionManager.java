package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.actor.Beat;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Container;
import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * The kubelet's eviction manager, for memory. The real one looks every 10 s; this one works out the first of those ticks
 * at which it would see something new, and sleeps until then.
 */
final class EvictionManager implements MemoryForecast {
    private static final long TICK = 10 * Times.SECOND;
    private static final long CLEANUP = Times.SECOND;

    private final Kubelet kubelet;
    private final ActorContext context;
    private final KubeletConfig config;
    private final Alarm planning;
    private final Beat beat;
    private @Nullable Timer crossing;
    private @Nullable Timer hanging;
    private int met;
    private int reclaiming;
    private long lastMet = Times.NEVER;
    private long softSince;
    private boolean pressure;
    private boolean evicting;
    /** The journal entry that last added to the node's load. It is the cause of any shortage. */
    private long filledBy;

    EvictionManager(Kubelet kubelet) {
        this.kubelet = kubelet;
        this.context = kubelet.context();
        this.config = kubelet.config();
        this.planning = new Alarm(context, this::plan);
        this.beat = new Beat(context, context.now() + context.random().nextLong(TICK), TICK, this::look);
    }

    /** Records the current cause as the one that last added to the node's load. */
    void filled() {
        filledBy = context.cause();
    }

    void replan() {
        if (hanging != null) {
            hanging.cancel();
        }
        planning.ringBy(context.now());
    }

    private void plan() {
        MemoryThresholds thresholds = thresholds();
        long now = context.now();
        hanging = reset(
                hanging,
                thresholds.hang == Long.MAX_VALUE ? Times.FOREVER : firstMoment(now, usage -> usage >= thresholds.hang),
                this::hang);
        long due = firstMoment(now, usage -> thresholds.met(usage, reclaiming) != met);
        if (met == 0 && pressure) {
            due = Math.min(due, lastMet + config.pressureTransition);
        } else if (met != 0 && victim(now) != null) {
            due = met == MemoryThresholds.SOFT ? Math.min(due, softSince + config.softGrace) : now;
        }
        crossing = reset(crossing, evicting ? Times.FOREVER : due, () -> beat.wakeAt(context.now(), Urgency.WORK));
    }

    private @Nullable Timer reset(@Nullable Timer old, long time, Runnable action) {
        if (old != null) {
            old.cancel();
        }
        return time == Times.FOREVER ? null : context.at(time, action);
    }

    private void hang() {
        long usage = memoryAt(context.now());
        context.setCause(filledBy);
        kubelet.machine()
                .hang(() ->
                        context.note(nodeKey(), () -> "the node hangs: its pods use " + roughly(usage) + " of memory"));
    }

    private void look() {
        if (evicting) {
            return;
        }
        MemoryThresholds thresholds = thresholds();
        long now = context.now();
        long usage = memoryAt(now);
        int before = met;
        met = thresholds.met(usage, reclaiming);
        KubeletGaps.inMemory(thresholds, usage, met, kubelet);
        if (met != 0) {
            context.setCause(filledBy);
        }
        softSince = (before & MemoryThresholds.SOFT) == 0 ? now : softSince;
        // The skipped ticks would have observed the same as the last one.
        lastMet = met != 0 ? now : before != 0 ? Math.max(lastMet, now - TICK) : lastMet;
        if (pressure != (met != 0 || (pressure && now - lastMet < config.pressureTransition))) {
            pressure = !pressure;
            kubelet.machine().setMemoryPressure(pressure);
        }
        reclaiming = now - softSince >= config.softGrace ? met : met & ~MemoryThresholds.SOFT;
        if (reclaiming != 0) {
            kubelet.events().warning(nodeKey(), "EvictionThresholdMet", () -> "Attempting to reclaim memory");
            PodWorker victim = victim(now);
            if (victim != null) {
                int hard = reclaiming & ~MemoryThresholds.SOFT;
                evict(victim, Integer.lowestOneBit(hard != 0 ? hard : reclaiming), thresholds, usage);
            }
        }
        replan();
    }

    /** Those above their request go first; then the lower priority; then the larger excess. QoS plays no part. */
    private @Nullable PodWorker victim(long now) {
        return kubelet.workers().stream()
                .filter(worker -> !worker.isCritical())
                .min(Comparator.<PodWorker, Boolean>comparing(worker -> excess(worker, now) <= 0)
                        .thenComparingInt(worker -> worker.pod().spec().priority())
                        .thenComparingLong(worker -> -excess(worker, now)))
                .orElse(null);
    }

    private static long excess(PodWorker worker, long time) {
        return memoryOf(worker, time) - worker.requests.memory();
    }

    private void evict(PodWorker victim, int signal, MemoryThresholds thresholds, long usage) {
        StringBuilder text = new StringBuilder("The node was low on resource: memory. Threshold quantity: "
                + thresholds.threshold(signal) + ", available: " + bytes(thresholds.available(signal, usage)) + ". ");
        for (ContainerRun container : victim.containers) {
            Container spec = container.spec;
            long used = container.isRunning() ? container.usageAt(context.now()).memory() : 0;
            if (used > spec.requests().memory()) {
                Object request =
                        spec.fields().object("resources").object("requests").get(Resources.MEMORY);
                text.append("Container " + spec.name() + " was using " + bytes(used) + ", request is "
                        + (request == null ? "0" : Quantity.parse(request)) + ", has larger consumption of memory. ");
            }
        }
        String message = text.toString();
        long own = victim.pod().spec().gracePeriodSeconds();
        long grace =
                signal != MemoryThresholds.SOFT ? 0 : config.maxPodGrace < 0 ? own : Math.min(own, config.maxPodGrace);
        context.note(
                victim.pod().key(),
                () -> "the kubelet evicts it: the node's pods use " + roughly(usage) + " of memory");
        victim.warning("Evicted", () -> message);
        evicting = true;
        victim.stop(grace, StopReason.evicted(message));
        victim.afterEnd(() -> context.after(CLEANUP, () -> {
            evicting = false;
            look();
        }));
    }

    @Override
    public long memoryAt(long time) {
        long sum = 0;
        for (PodWorker worker : kubelet.workers()) {
            sum += memoryOf(worker, time);
        }
        return sum;
    }

    /** A container counts until it is killed for its own limit. */
    private static long memoryOf(PodWorker worker, long time) {
        long sum = 0;
        for (ContainerRun container : worker.containers) {
            sum += container.isRunning() && time < container.oomAt() ? container.memoryAt(time) : 0;
        }
        return sum;
    }

    @Override
    public long linearUntil(long time) {
        long until = Times.FOREVER;
        for (PodWorker worker : kubelet.workers()) {
            for (ContainerRun container : worker.containers) {
                if (container.isRunning() && time < container.oomAt()) {
                    until = Math.min(until, Math.min(container.oomAt(), container.linearUntil(time)));
                }
            }
        }
        return until;
    }

    private MemoryThresholds thresholds() {
        return new MemoryThresholds(config, kubelet.machine().node());
    }

    private Key<Node> nodeKey() {
        return kubelet.machine().node().key();
    }

    private static String roughly(long bytes) {
        return (bytes >> 20) + "Mi";
    }

    private static Quantity bytes(long amount) {
        return Quantity.of(Resources.MEMORY, amount);
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.model.Container;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/**
 * What a container asks for between two changes: its own curves, and while it serves a share of any load. As {@link
 * ContainerStats}, it gets all of that within its limits.
 */
record Demand(
        Container spec,
        ContainerPlan plan,
        long started,
        long cpuOrigin,
        long memoryOrigin,
        long diskOrigin,
        boolean serving)
        implements ContainerStats {

    /** A container that runs at time 0 has been running for long. Its curves begin then all the same. */
    static Demand starting(Container spec, ContainerPlan plan, long time, long timeZero) {
        return new Demand(spec, plan, time == timeZero ? time - Times.DAY : time, time, time, time, false);
    }

    Demand withServing(boolean value) {
        return new Demand(spec, plan, started, cpuOrigin, memoryOrigin, diskOrigin, value);
    }

    Demand withPlan(ContainerPlan value) {
        return new Demand(spec, value, started, cpuOrigin, memoryOrigin, diskOrigin, serving);
    }

    /** A curve that changes counts from now. */
    Demand following(Container nextSpec, ContainerPlan next, long now) {
        return new Demand(
                nextSpec,
                next,
                started,
                next.cpu().hasSameWhole(plan.cpu()) ? cpuOrigin : now,
                next.memory().hasSameWhole(plan.memory()) ? memoryOrigin : now,
                next.disk().hasSameWhole(plan.disk()) ? diskOrigin : now,
                serving);
    }

    @Nullable
    SharedLoad cpuLoad() {
        return serving ? plan.cpuLoad() : null;
    }

    @Nullable
    SharedLoad memoryLoad() {
        return serving ? plan.memoryLoad() : null;
    }

    long ownCpuAt(long time) {
        return plan.cpu().at(time - cpuOrigin);
    }

    long cpuAt(long time) {
        return ownCpuAt(time) + shareAt(cpuLoad(), time);
    }

    long memoryAt(long time) {
        return plan.memory().at(time - memoryOrigin) + shareAt(memoryLoad(), time);
    }

    /** By how much its own curve of memory, or of ephemeral storage, rises between those times. */
    long growth(String resource, long from, long to) {
        boolean isMemory = resource.equals(Resources.MEMORY);
        UsageCurve curve = isMemory ? plan.memory() : plan.disk();
        long origin = isMemory ? memoryOrigin : diskOrigin;
        return curve.at(to - origin) - curve.at(from - origin);
    }

    /** The most that it could ask for until it is told to plan anew. */
    long cpuPeak() {
        SharedLoad load = cpuLoad();
        return plan.cpu().peak() + (load == null ? 0 : load.peakShare());
    }

    long memoryPeak() {
        SharedLoad load = plan.memoryLoad();
        return plan.memory().peak() + (load == null ? 0 : load.peak());
    }

    /** What it would take if it had no limit. */
    Forecast memory() {
        return new Forecast(this::memoryAt, time -> linearUntil(plan.memory(), memoryOrigin, memoryLoad(), time));
    }

    Forecast disk() {
        return new Forecast(
                time -> plan.disk().at(time - diskOrigin), time -> plan.disk().linearUntil(diskOrigin, time));
    }

    @Override
    public long startedAt(long time) {
        return started;
    }

    @Override
    public Usage usageAt(long time) {
        return Usage.of(
                ContainerUsage.limited(cpuAt(time), spec.limits().cpu()),
                ContainerUsage.limited(memoryAt(time), spec.limits().memory()));
    }

    @Override
    public long linearUntil(long time) {
        return Math.min(
                linearUntil(plan.cpu(), cpuOrigin, cpuLoad(), time),
                linearUntil(plan.memory(), memoryOrigin, memoryLoad(), time));
    }

    @Override
    public long steadyUntil(long time) {
        return Math.min(
                steadyUntil(plan.cpu(), cpuOrigin, cpuLoad(), time),
                steadyUntil(plan.memory(), memoryOrigin, memoryLoad(), time));
    }

    private static long shareAt(@Nullable SharedLoad load, long time) {
        return load == null ? 0 : load.shareAt(time);
    }

    private static long linearUntil(UsageCurve own, long origin, @Nullable SharedLoad load, long time) {
        long until = own.linearUntil(origin, time);
        return load == null ? until : Math.min(until, Math.min(load.linearUntil(time), load.sharedAlikeUntil(time)));
    }

    private static long steadyUntil(UsageCurve own, long origin, @Nullable SharedLoad load, long time) {
        long until = own.partSteadyUntil(origin, time, 1);
        return load == null ? until : Math.min(until, load.shareSteadyUntil(time));
    }
}

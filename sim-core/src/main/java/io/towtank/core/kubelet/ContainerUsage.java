package io.towtank.core.kubelet;

import io.towtank.core.model.Container;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one container uses: its demand now, and the earlier ones that the metrics server may still ask about. */
abstract class ContainerUsage implements ContainerStats {
    final PodWorker worker;
    final NodeUsage node;
    Container spec;
    ContainerPlan plan;

    /** The journal entry that last raised the memory or the disk that it may use. */
    long filledBy;

    private @Nullable Period latest;

    /** Who holds on to its present demand. */
    private @Nullable PodStats reader;

    private long countedCpu;
    private long countedMemory;
    private long countedDisk;

    /** A demand from some time on; it is null while the container does not run. */
    private static final class Period {
        final long since;

        @Nullable
        Demand demand;

        @Nullable
        Period earlier;

        Period(long since, @Nullable Demand demand, @Nullable Period earlier) {
            this.since = since;
            this.demand = demand;
            this.earlier = earlier;
        }
    }

    ContainerUsage(PodWorker worker, Container spec, ContainerPlan plan) {
        this.worker = worker;
        this.node = worker.kubelet().usage();
        this.spec = spec;
        this.plan = plan;
    }

    /** Resets the timers that depend on its usage, and calls {@link #countPeaks}. */
    abstract void replan();

    @Override
    public final Container spec() {
        return spec;
    }

    final void startCurves(long now) {
        setDemand(Demand.starting(spec, plan, now, shared().world.startTime()));
    }

    final void endCurves() {
        setDemand(null);
        countPeaks();
    }

    /** Takes up that plan, and the resources of the current {@link #spec}. */
    final void changePlan(ContainerPlan next, long now) {
        plan = next;
        assumePast();
        Demand demand = demand();
        if (demand != null) {
            setDemand(demand.following(spec, next, now));
        }
    }

    /** A constant usage that is assumed for an autoscaler's sake has always been so, or old samples would move it. */
    private void assumePast() {
        for (Period period = latest; period != null; period = period.earlier) {
            Demand past = period.demand;
            for (String resource : List.of(Resources.CPU, Resources.MEMORY)) {
                if (past != null && plan.usage(resource).isAssumed()) {
                    past = past.withPlan(past.plan().using(resource, plan.usage(resource)));
                }
            }
            period.demand = past;
        }
        setReader(null);
    }

    /** Takes a share of any load, or gives it up. */
    final void setServing(boolean value) {
        Demand demand = demand();
        if (demand != null && demand.serving() != value) {
            setDemand(demand.withServing(value));
            if (plan.cpuLoad() != null || plan.memoryLoad() != null) {
                replan();
            }
        }
    }

    private void setDemand(@Nullable Demand next) {
        Demand old = demand();
        Period last = latest;
        boolean sameUsage = last != null
                && old != null
                && next != null
                && plan.cpuLoad() == null
                && plan.memoryLoad() == null
                && old.serving() != next.serving();
        long since = last != null && sameUsage ? last.since : shared().changeTime();
        Period period = new Period(since, next, last != null && last.since == since ? last.earlier : last);
        latest = period;
        setReader(null);
        long horizon = shared().statsHorizon();
        while (period.since >= horizon && period.earlier != null) {
            period = period.earlier;
        }
        period.earlier = null;
        move(old == null ? null : old.cpuLoad(), next == null ? null : next.cpuLoad());
        move(old == null ? null : old.memoryLoad(), next == null ? null : next.memoryLoad());
    }

    private void move(@Nullable SharedLoad from, @Nullable SharedLoad to) {
        if (from != null && !from.equals(to)) {
            from.leave(this);
        }
        if (to != null && !to.equals(from)) {
            to.join(this);
        }
    }

    /** Tells its node the most that it could use from now on. */
    final void countPeaks() {
        Demand demand = demand();
        long cpu = demand == null ? 0 : limited(demand.cpuPeak(), spec.limits().cpu());
        long memory =
                demand == null ? 0 : limited(demand.memoryPeak(), spec.limits().memory());
        long disk = demand == null ? 0 : plan.disk().peak();
        node.changed(this, cpu - countedCpu, memory - countedMemory, disk - countedDisk);
        countedCpu = cpu;
        countedMemory = memory;
        countedDisk = disk;
    }

    /** When it will pass its own memory limit, if nothing else happens. */
    final long memoryLimitPassedAt(long now) {
        Demand demand = demand();
        long limit = spec.limits().memory();
        return demand != null && limit > 0 && demand.memoryPeak() > limit
                ? demand.memory().firstMoment(now, wanted -> wanted > limit)
                : Times.FOREVER;
    }

    /** Null while it does not run. */
    final @Nullable Demand demand() {
        return latest == null ? null : latest.demand;
    }

    /** The earlier reader has to read again. */
    final void setReader(@Nullable PodStats next) {
        if (reader != null) {
            reader.forgetDemands();
        }
        reader = next;
    }

    final long demandSince() {
        return latest == null ? Times.NEVER : latest.since;
    }

    final @Nullable Demand demandAt(long time) {
        Period period = latest;
        while (period != null && period.since > time) {
            period = period.earlier;
        }
        return period == null ? null : period.demand;
    }

    private long nextChange(long time) {
        long next = Times.FOREVER;
        for (Period period = latest; period != null && period.since > time; period = period.earlier) {
            next = period.since;
        }
        return next;
    }

    final long demandLinearUntil(long time) {
        Demand demand = demandAt(time);
        return Math.min(nextChange(time), demand == null ? Times.FOREVER : demand.linearUntil(time));
    }

    final long demandSteadyUntil(long time) {
        Demand demand = demandAt(time);
        return Math.min(nextChange(time), demand == null ? Times.FOREVER : demand.steadyUntil(time));
    }

    @Override
    public final long startedAt(long time) {
        Demand demand = demandAt(time);
        return demand == null ? Times.NEVER : demand.started();
    }

    @Override
    public final Usage usageAt(long time) {
        Demand demand = demandAt(time);
        if (demand == null) {
            return Usage.NONE;
        }
        Usage alone = demand.usageAt(time);
        CpuContention contention = contentionAt(time);
        return contention == null ? alone : Usage.of(contention.granted(this, time), alone.memory());
    }

    @Override
    public final long linearUntil(long time) {
        CpuContention contention = contentionAt(time);
        return contention == null ? demandLinearUntil(time) : contention.linearUntil(time);
    }

    @Override
    public final long steadyUntil(long time) {
        CpuContention contention = contentionAt(time);
        return contention == null ? demandSteadyUntil(time) : contention.steadyUntil(time);
    }

    private @Nullable CpuContention contentionAt(long time) {
        return node.contentionAt(time);
    }

    private KubeletEnvironment shared() {
        return worker.kubelet().shared();
    }

    static long limited(long amount, long limit) {
        return limit > 0 ? Math.min(amount, limit) : amount;
    }
}

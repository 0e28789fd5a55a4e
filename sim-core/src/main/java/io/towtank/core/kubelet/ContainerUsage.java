package io.towtank.core.kubelet;

import io.towtank.core.model.Container;

/** What one container uses over time: its own curves, and while its pod is Ready a share of any load. */
public abstract class ContainerUsage implements MemoryForecast {
    Container spec;
    ContainerPlan plan;
    private long cpuOrigin;
    private long memoryOrigin;
    private boolean serving;

    ContainerUsage(Container spec, ContainerPlan plan) {
        this.spec = spec;
        this.plan = plan;
    }

    public final Container spec() {
        return spec;
    }

    /** Resets the timers that depend on its memory. */
    abstract void replan();

    final void startCurves(long now) {
        cpuOrigin = now;
        memoryOrigin = now;
    }

    /** A curve that changes counts from now. */
    final void changePlan(ContainerPlan next, long now) {
        boolean served = serving;
        setServing(false);
        cpuOrigin = next.cpu().equals(plan.cpu()) ? cpuOrigin : now;
        memoryOrigin = next.memory().equals(plan.memory()) ? memoryOrigin : now;
        plan = next;
        setServing(served);
    }

    /** Returns whether the container's usage has changed as a result. */
    final boolean setServing(boolean value) {
        if (serving == value) {
            return false;
        }
        serving = value;
        if (plan.cpuLoad() != null) {
            plan.cpuLoad().setMember(this, value);
        }
        if (plan.memoryLoad() != null) {
            plan.memoryLoad().setMember(this, value);
        }
        return plan.cpuLoad() != null || plan.memoryLoad() != null;
    }

    /** What it would take if it had no limit. */
    @Override
    public final long memoryAt(long time) {
        SharedLoad load = plan.memoryLoad();
        return plan.memory().at(time - memoryOrigin) + (serving && load != null ? load.shareAt(time) : 0);
    }

    /** The most that it could ever want. */
    final long memoryPeak() {
        SharedLoad load = plan.memoryLoad();
        return plan.memory().peak() + (load == null ? 0 : load.peak());
    }

    @Override
    public final long linearUntil(long time) {
        SharedLoad load = plan.memoryLoad();
        long own = plan.memory().linearUntil(memoryOrigin, time);
        return serving && load != null ? Math.min(own, load.linearUntil(time)) : own;
    }

    /** As {@link #linearUntil}, for its CPU as well as its memory. */
    public final long allLinearUntil(long time) {
        SharedLoad load = plan.cpuLoad();
        long own = Math.min(linearUntil(time), plan.cpu().linearUntil(cpuOrigin, time));
        return serving && load != null ? Math.min(own, load.linearUntil(time)) : own;
    }

    public final Usage usageAt(long time) {
        SharedLoad load = plan.cpuLoad();
        long cpu = plan.cpu().at(time - cpuOrigin) + (serving && load != null ? load.shareAt(time) : 0);
        return Usage.of(
                limited(cpu, spec.limits().cpu()),
                limited(memoryAt(time), spec.limits().memory()));
    }

    public final long steadyUntil(long time) {
        long until =
                Math.min(plan.cpu().steadyUntil(cpuOrigin, time), plan.memory().steadyUntil(memoryOrigin, time));
        if (serving && plan.cpuLoad() != null) {
            until = Math.min(until, plan.cpuLoad().steadyUntil(time));
        }
        return serving && plan.memoryLoad() != null
                ? Math.min(until, plan.memoryLoad().steadyUntil(time))
                : until;
    }

    static long limited(long amount, long limit) {
        return limit > 0 ? Math.min(amount, limit) : amount;
    }
}

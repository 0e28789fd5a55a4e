package io.towtank.core.kubelet;

import io.towtank.core.model.Container;

/** What one container uses over time: its own curves, and while its pod is Ready a share of any load. */
abstract class ContainerUsage implements Course {
    Container spec;
    Script script;
    private long cpuOrigin;
    private long memoryOrigin;
    private boolean serving;

    ContainerUsage(Container spec, Script script) {
        this.spec = spec;
        this.script = script;
    }

    /** Sets anew the timers that depend on its memory. */
    abstract void replan();

    final void startCurves(long now) {
        cpuOrigin = now;
        memoryOrigin = now;
    }

    /** A curve that changes counts from now. */
    final void changeScript(Script next, long now) {
        boolean served = serving;
        setServing(false);
        cpuOrigin = next.cpu().equals(script.cpu()) ? cpuOrigin : now;
        memoryOrigin = next.memory().equals(script.memory()) ? memoryOrigin : now;
        script = next;
        setServing(served);
    }

    /** Tells whether that has changed what it uses. */
    final boolean setServing(boolean value) {
        if (serving == value) {
            return false;
        }
        serving = value;
        if (script.cpuLoad() != null) {
            script.cpuLoad().setMember(this, value);
        }
        if (script.memoryLoad() != null) {
            script.memoryLoad().setMember(this, value);
        }
        return script.cpuLoad() != null || script.memoryLoad() != null;
    }

    /** What it would take if it had no limit. */
    @Override
    public final long memoryAt(long time) {
        Load load = script.memoryLoad();
        return script.memory().at(time - memoryOrigin) + (serving && load != null ? load.shareAt(time) : 0);
    }

    /** The most that it could ever want. */
    final long memoryPeak() {
        Load load = script.memoryLoad();
        return script.memory().peak() + (load == null ? 0 : load.peak());
    }

    @Override
    public final long linearUntil(long time) {
        Load load = script.memoryLoad();
        long own = script.memory().linearUntil(memoryOrigin, time);
        return serving && load != null ? Math.min(own, load.linearUntil(time)) : own;
    }

    /** As {@link #linearUntil}, for its CPU as well as its memory. */
    final long nextCorner(long time) {
        Load load = script.cpuLoad();
        long own = Math.min(linearUntil(time), script.cpu().linearUntil(cpuOrigin, time));
        return serving && load != null ? Math.min(own, load.linearUntil(time)) : own;
    }

    final Usage usageAt(long time) {
        Load load = script.cpuLoad();
        long cpu = script.cpu().at(time - cpuOrigin) + (serving && load != null ? load.shareAt(time) : 0);
        return Usage.of(
                limited(cpu, spec.limits().cpu()),
                limited(memoryAt(time), spec.limits().memory()));
    }

    final long steadyUntil(long time) {
        long until = Math.min(
                script.cpu().steadyUntil(cpuOrigin, time), script.memory().steadyUntil(memoryOrigin, time));
        if (serving && script.cpuLoad() != null) {
            until = Math.min(until, script.cpuLoad().steadyUntil(time));
        }
        return serving && script.memoryLoad() != null
                ? Math.min(until, script.memoryLoad().steadyUntil(time))
                : until;
    }

    static long limited(long amount, long limit) {
        return limit > 0 ? Math.min(amount, limit) : amount;
    }
}

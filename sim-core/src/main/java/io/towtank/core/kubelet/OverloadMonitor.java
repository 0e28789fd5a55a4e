package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.model.Times;
import java.util.HashSet;
import java.util.Set;

/** Makes a container miss its probes while it is asked for more than {@code overloadAt} times the CPU that it gets. */
final class OverloadMonitor {
    private final NodeUsage usage;
    private final CpuContention cpu;
    private final ActorContext context;
    private final Alarm planning;
    private final Set<ContainerRun> overloaded = new HashSet<>();
    private final Alarm crossing;
    private long next;

    OverloadMonitor(ActorContext context, NodeUsage usage, CpuContention cpu) {
        this.usage = usage;
        this.cpu = cpu;
        this.context = context;
        this.planning = new Alarm(context, this::plan);
        this.crossing = new Alarm(context, this::plan);
    }

    /** Whether its own limit could overload it, however idle its node is. */
    static boolean mayOverloadAtLimit(ContainerUsage container) {
        Demand demand = container.demand();
        double most =
                container.plan.overloadAt() * (double) container.spec.limits().cpu();
        return demand != null && most > 0 && (double) demand.cpuPeak() > most;
    }

    void replan() {
        planning.ringBy(context.now());
    }

    private void plan() {

        next = Times.FOREVER;
        usage.forEachContainer(this::follow);
        crossing.resetTo(next);
    }

    private void follow(ContainerRun container) {
        long now = context.now();
        Demand demand = container.demand();
        if (demand == null || container.plan.overloadAt() == 0 || !cpu.isPossibleAt(now)) {
            relieve(container);
            return;
        }
        boolean isOverloaded = isOverloaded(container, demand, now);
        if (!isOverloaded) {
            relieve(container);
        } else if (overloaded.add(container)) {
            String text = "is overloaded: it is asked for " + demand.cpuAt(now) + "m of CPU, and gets "
                    + cpu.granted(container, now) + "m";
            container.note(() -> text);
            container.setUnresponsive("it is overloaded, and does not answer in time");
        }
        long end = cpu.linearUntil(now);
        if (end != Times.FOREVER && isOverloaded(container, demand, end - 1) != isOverloaded) {
            end = Forecast.bisect(
                    now,
                    end - 1,
                    CpuContention.PRECISION,
                    time -> isOverloaded(container, demand, time) != isOverloaded);
        }
        next = Math.min(next, end);
    }

    private boolean isOverloaded(ContainerRun container, Demand demand, long time) {
        return (double) demand.cpuAt(time) > container.plan.overloadAt() * (double) cpu.granted(container, time);
    }

    private void relieve(ContainerRun container) {
        if (overloaded.remove(container)) {
            container.setUnresponsive(null);
        }
    }
}

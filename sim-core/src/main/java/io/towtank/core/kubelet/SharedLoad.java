package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A total of CPU or memory over time, and the containers that share it now. */
final class SharedLoad {
    private UsageCurve total;
    private final long origin;
    private final Set<ContainerUsage> members = new LinkedHashSet<>();
    private final Runnable onShared;

    SharedLoad(UsageCurve total, boolean memory, ActorContext world) {
        this.total = total;
        this.origin = world.now();
        // Nothing waits for CPU to cross a level, so only a share of memory needs its timers set anew.
        Alarm replan = new Alarm(world, () -> List.copyOf(members).forEach(ContainerUsage::replan));
        this.onShared = memory ? () -> replan.ringBy(world.now()) : () -> {};
    }

    void setMember(ContainerUsage container, boolean member) {
        if (member ? members.add(container) : members.remove(container)) {
            onShared.run();
        }
    }

    long shareAt(long time) {
        return total.at(time - origin) / members.size();
    }

    /** The total as a share of its peak. */
    double levelAt(long time) {
        return (double) total.at(time - origin) / (double) total.peak();
    }

    void holdAt(long time) {
        total = UsageCurve.constant(total.at(time - origin));
        onShared.run();
    }

    long peak() {
        return total.peak();
    }

    long linearUntil(long time) {
        return total.linearUntil(origin, time);
    }

    long steadyUntil(long time) {
        return total.steadyUntil(origin, time);
    }
}

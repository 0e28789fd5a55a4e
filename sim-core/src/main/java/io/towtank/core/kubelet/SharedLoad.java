package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.availability.ledger.CpuLoad;
import io.towtank.core.model.Times;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A total of CPU or memory over time, and the containers that share it now. */
final class SharedLoad implements CpuLoad {
    /** The total before {@code heldFrom}, which the account of unserved load may not have read yet. */
    private final UsageCurve given;

    private long heldFrom = Times.FOREVER;
    private UsageCurve total;
    private final long origin;
    private final Set<ContainerUsage> members = new LinkedHashSet<>();
    private final Runnable onShared;

    SharedLoad(UsageCurve total, boolean memory, ActorContext world) {
        this.given = total;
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

    @Override
    public long totalAt(long time) {
        return (time < heldFrom ? given : total).at(time - origin);
    }

    long shareAt(long time) {
        return totalAt(time) / members.size();
    }

    /** The total as a share of its peak. */
    double levelAt(long time) {
        return (double) total.at(time - origin) / (double) total.peak();
    }

    void holdAt(long time) {
        heldFrom = Math.min(heldFrom, time);
        total = UsageCurve.constant(total.at(time - origin));
        onShared.run();
    }

    long peak() {
        return total.peak();
    }

    @Override
    public long linearUntil(long time) {
        return time < heldFrom ? Math.min(heldFrom, given.linearUntil(origin, time)) : Times.FOREVER;
    }

    long steadyUntil(long time) {
        return total.steadyUntil(origin, time);
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.actor.Alarm;
import io.towtank.core.availability.ledger.CpuLoad;
import io.towtank.core.model.Times;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A total of CPU or memory over time, and the containers that share it. */
final class SharedLoad implements CpuLoad {
    /** The total before {@code heldFrom}, which the account of unserved load may not have read yet. */
    private final UsageCurve given;

    private final boolean isMemory;
    private final long origin;
    private final KubeletEnvironment shared;
    private final Set<ContainerUsage> members = new LinkedHashSet<>();
    private final FirstArrivals arrivals;
    private final Alarm telling;

    /** Into how many shares it has been divided, from each recent change on. */
    private final NavigableMap<Long, Integer> shares = new TreeMap<>();

    /** The nodes that may be short of CPU, and so must hear of every change. */
    private final Set<CpuContention> watchers = new LinkedHashSet<>();

    /** The last entry of {@link #shares}, which nearly every reading asks for. */
    private long lastDivided = Times.NEVER;

    private int lastShares;
    private long heldFrom = Times.FOREVER;
    private UsageCurve total;

    /** A little below the number of shares, so that the members' peaks need not follow each change of it. */
    private int leastShares = 1;

    private double lost;

    /** Whether a reader has been told how long a share lasts, and has not heard of a change since. */
    private boolean promised;

    SharedLoad(Behaviour behaviour, UsageCurve total, boolean isMemory, KubeletEnvironment shared) {
        this.given = total;
        this.total = total;
        this.isMemory = isMemory;
        this.shared = shared;
        this.origin = shared.world.now();
        this.telling = new Alarm(shared.world, this::tellMembers);
        this.arrivals = new FirstArrivals(this, behaviour, shared, this::divide);
    }

    void join(ContainerUsage container) {
        members.add(container);
        arrivals.arrived(container);
        divide();
    }

    void leave(ContainerUsage container) {
        members.remove(container);
        divide();
    }

    private void divide() {
        int count = Math.max(1, members.size() + arrivals.awaited());
        if (lastShares == count) {
            return;
        }
        lastDivided = shared.changeTime();
        lastShares = count;
        shares.put(lastDivided, count);
        Long oldestNeeded = shares.lowerKey(shared.statsHorizon());
        if (oldestNeeded != null) {
            shares.headMap(oldestNeeded).clear();
        }
        shared.usageChangedQuietly();
        if (promised) {
            promised = false;
            members.forEach(member -> shared.usageChanged(member.worker));
        }
        telling.ringBy(shared.world.now());
    }

    private void tellMembers() {
        int count = sharesAt(shared.world.now());
        boolean newPeak = count < leastShares || count * 4L > leastShares * 5L;
        if (newPeak) {
            leastShares = count - count / 10;
        }
        if (isMemory || newPeak) {
            List.copyOf(members).forEach(ContainerUsage::replan);
        }
        List.copyOf(watchers).forEach(CpuContention::replan);
    }

    void setWatcher(CpuContention node, boolean watches) {
        if (watches) {
            watchers.add(node);
        } else {
            watchers.remove(node);
        }
    }

    /** Adds millicores times nanoseconds that a member could not serve. */
    void addLost(double amount) {
        lost += amount;
    }

    @Override
    public double lostToContention() {
        return lost
                + watchers.stream()
                        .mapToDouble(node -> node.uncountedLoss(this))
                        .sum();
    }

    @Override
    public long totalAt(long time) {
        return (time < heldFrom ? given : total).at(time - origin);
    }

    long shareAt(long time) {
        return totalAt(time) / sharesAt(time);
    }

    private int sharesAt(long time) {
        if (lastShares > 0 && time >= lastDivided) {
            return lastShares;
        }
        Map.Entry<Long, Integer> then = shares.floorEntry(time);
        return then == null ? 1 : then.getValue();
    }

    long sharedAlikeUntil(long time) {
        return time >= lastDivided ? Times.FOREVER : Objects.requireNonNullElse(shares.higherKey(time), Times.FOREVER);
    }

    /** The total as a share of its peak. */
    double levelAt(long time) {
        return (double) total.at(time - origin) / (double) total.peak();
    }

    void holdAt(long time) {
        heldFrom = Math.min(heldFrom, time);
        total = UsageCurve.constant(total.at(time - origin));
        telling.ringBy(time);
    }

    long peak() {
        return total.peak();
    }

    /** The most that one member could get until the members are told to plan anew. */
    long peakShare() {
        return peak() / leastShares;
    }

    @Override
    public long linearUntil(long time) {
        return time < heldFrom ? Math.min(heldFrom, given.linearUntil(origin, time)) : Times.FOREVER;
    }

    /** Until when a member's share stays as it is at that time. */
    long shareSteadyUntil(long time) {
        promised = true;
        long steady = time < heldFrom
                ? Math.min(heldFrom, given.partSteadyUntil(origin, time, sharesAt(time)))
                : Times.FOREVER;
        return Math.min(steady, sharedAlikeUntil(time));
    }

    long steadyUntil(long time) {
        return time < heldFrom ? Math.min(heldFrom, given.steadyUntil(origin, time)) : Times.FOREVER;
    }
}

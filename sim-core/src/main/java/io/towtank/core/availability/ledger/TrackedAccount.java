package io.towtank.core.availability.ledger;

import io.towtank.core.availability.Account;
import io.towtank.core.availability.Outage;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Entry;
import io.towtank.core.model.Key;
import io.towtank.core.model.Keys;
import io.towtank.core.model.LinkedBag;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The history of wanted and serving pods of a workload or Service. A state that lasts no time leaves no trace. */
abstract class TrackedAccount implements Account {
    private static final int UNSET = Integer.MAX_VALUE;

    /** The pods that serve, and those that are neither done nor terminating. {@link #post} records them. */
    int servingPods;

    int activePods;
    boolean touched;
    LinkedBag.@Nullable Link<TrackedAccount> inNamespace;

    private final Key<?> key;
    private final EventLoop loop;
    private List<Outage> ended = List.of();
    private long endedNanos;
    private @Nullable Entry downBy;
    private long since;
    private int wanted;
    private int serving;
    private boolean hasServed;
    private boolean stoppedServing;
    private boolean started;
    private boolean cameUp;
    private int had;
    private boolean posted;
    private long shortNanos;
    private @Nullable Entry lastCause;
    private @Nullable Entry firstLoss;
    private List<TrackedLoad> loads = List.of();
    private int lowest = UNSET;
    private double lowestShare = Double.POSITIVE_INFINITY;

    TrackedAccount(Key<?> key, EventLoop loop) {
        this.key = key;
        this.loop = loop;
        this.since = loop.now();
    }

    abstract int countWanted();

    abstract Stream<TrackedPod> pods();

    /** Records the current counts, and returns whether they have changed. */
    final boolean post(Entry cause) {
        int nowWanted = countWanted();
        boolean down = started && nowWanted > 0 && servingPods == 0;
        if (posted && nowWanted == wanted && servingPods == serving && down == isDown()) {
            return false;
        }
        closeInstant();
        posted = true;
        lastCause = servingPods < serving ? cause : lastCause;
        wanted = nowWanted;
        serving = servingPods;
        hasServed |= serving > 0;
        started |= serving > 0;
        if (down && downBy == null) {
            downBy = cause;
        } else if (!down && downBy != null) {
            Outage outage = outage(downBy, false);
            if (!outage.length().isZero()) {
                ended = ended.isEmpty() ? new ArrayList<>(1) : ended;
                ended.add(outage);
                endedNanos += outage.length().toNanos();
            }
            downBy = null;
        }
        return true;
    }

    /** Treats what follows as a first start, as after a deletion or between the runs of a Job. */
    final void startAfresh() {
        closeInstant();
        started = servingPods > 0;
        cameUp = false;
        had = 0;
    }

    private void closeInstant() {
        if (loop.now() == since) {
            return;
        }
        if (isShort()) {
            shortNanos += loop.now() - since;
            firstLoss = firstLoss == null ? lastCause : firstLoss;
        }
        since = loop.now();
        stoppedServing = hasStoppedServing();
        cameUp |= started && wanted > 0 && (serving >= wanted || serving < had);
        had = Math.min(wanted, Math.max(had, serving));
        if (cameUp && wanted > 0) {
            lowest = Math.min(lowest, serving);
        }
        if (had > 0 || isDown()) {
            lowestShare = Math.min(lowestShare, share(Math.max(1, had)));
        }
    }

    private boolean isShort() {
        return isDown() || serving < Math.min(wanted, had);
    }

    final void addLoad(TrackedLoad load) {
        if (!loads.contains(load)) {
            loads = Stream.concat(loads.stream(), Stream.of(load)).toList();
        }
    }

    private double share(int of) {
        return Math.min(1, (double) serving / of);
    }

    /** Whether the present shortage counts, which it does not between the runs of a Job. */
    private boolean isJudged() {
        return wanted > 0 && (started || !hasServed);
    }

    private Outage outage(Entry cause, boolean ongoing) {
        return new Outage(
                Duration.ofNanos(cause.time() - loop.start()),
                Duration.ofNanos(loop.now() - loop.start()),
                ongoing,
                cause);
    }

    @Override
    public final Key<?> key() {
        return key;
    }

    @Override
    public final String name() {
        return Keys.qualified(key);
    }

    @Override
    public final int wanted() {
        return wanted;
    }

    @Override
    public final int serving() {
        return serving;
    }

    @Override
    public final boolean hasServed() {
        return hasServed;
    }

    @Override
    public final boolean hasStoppedServing() {
        return stoppedServing || (hasServed && serving == 0);
    }

    @Override
    public final boolean isDown() {
        return downBy != null;
    }

    @Override
    public final int lowest() {
        return isJudged() || lowest == UNSET ? Math.min(lowest, serving) : lowest;
    }

    @Override
    public final double lowestShare() {
        double share = isJudged() ? Math.min(lowestShare, share(wanted)) : lowestShare;
        return Double.isInfinite(share) ? Double.NaN : share;
    }

    @Override
    public final Duration downtime() {
        return Duration.ofNanos(endedNanos + (downBy == null ? 0 : loop.now() - downBy.time()));
    }

    @Override
    public final List<Outage> outages() {
        return downBy == null
                ? List.copyOf(ended)
                : Stream.concat(ended.stream(), Stream.of(outage(downBy, true))).toList();
    }

    @Override
    public final Duration shortTime() {
        return Duration.ofNanos(shortNanos + (isShort() ? loop.now() - since : 0));
    }

    @Override
    public final Optional<Entry> firstLoss() {
        return Optional.ofNullable(firstLoss == null && isShort() ? lastCause : firstLoss);
    }

    @Override
    public final double unservedCpu() {
        return TrackedLoad.unservedShare(loads);
    }

    @Override
    public final Account snapshot() {
        return new AccountSnapshot(
                key,
                wanted,
                serving,
                hasServed,
                hasStoppedServing(),
                isDown(),
                lowest(),
                lowestShare(),
                downtime(),
                outages(),
                shortTime(),
                firstLoss(),
                unservedCpu());
    }

    @Override
    public final String toString() {
        return name() + ": " + serving + " of " + wanted + " serving";
    }
}

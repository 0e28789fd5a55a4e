package io.towtank.scenarios.server.clock;

import io.towtank.core.engine.loop.Gate;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Locks a served simulation, and holds its clock after a request or a watch event until the clients have paused. A
 * pause is {@code pauseTicks} ticks without activity, unread watch events or busy client threads. A burst is the
 * activity between two pauses.
 *
 * <p>A tick is one short wait. Counting ticks instead of reading the wall clock makes a pause longer when the machine
 * is loaded or the JVM stops to collect garbage.
 */
public final class ClockGate implements Gate {
    private static final long TICK = 5 * Times.MILLISECOND;

    /** The clock may run this far past a burst's start before it waits, so that a burst costs one pause. */
    private static final long MAX_CLIENT_LAG = 100 * Times.MILLISECOND;

    /** After one pause the clock may move this far past the last activity. A longer jump takes several pauses. */
    private static final long MAX_SHORT_JUMP = 10 * Times.SECOND;

    private static final int PAUSES_BEFORE_LONG_JUMP = 5;

    /** After waiting this long for a pause, the clock follows the wall clock. */
    private static final long MAX_HOLD = 10 * Times.SECOND;

    private final ReentrantLock lock = new ReentrantLock(true);
    private final Condition neverSignalled = lock.newCondition();
    private final LongSupplier clock;
    private final BusyThreads threads = new BusyThreads();
    private volatile long pauseTicks = 10;
    private volatile @Nullable Thread driverThread;
    private BooleanSupplier watchesAreBehind = () -> false;
    private long quietTicks = Integer.MAX_VALUE;
    private long burstStart;
    private long burstStartOnWallClock;
    private long lastActivity;
    private long heldInBurst;
    private @Nullable UnseenTime unseen;

    public ClockGate(LongSupplier clock) {
        this.clock = clock;
    }

    public void setPause(Duration pause) {
        if (pause.isNegative() || pause.isZero() || pause.compareTo(Duration.ofMinutes(1)) > 0) {
            throw new IllegalArgumentException("the pause must be above 0 and at most a minute, but is " + pause);
        }
        pauseTicks = (pause.toNanos() + TICK - 1) / TICK;
    }

    public void setWatchBacklogCheck(BooleanSupplier behind) {
        watchesAreBehind = behind;
    }

    /** The {@link ClockDriver}'s thread may always move the clock at real speed, which any client can follow. */
    void setDriverThread(Thread thread) {
        driverThread = thread;
    }

    /** From now on, a run that lets a whole span pass, or settles, is a gap if the clients did not see that time. */
    public void guardSpans(UnseenTime value) {
        unseen = value;
    }

    /** Call it only inside {@link #pass}. */
    public void recordRequest(String userAgent) {
        if (unseen != null) {
            unseen.requested(userAgent);
        }
    }

    /** Call it only inside {@link #pass}. */
    public void recordWatch(String userAgent, boolean ofOneObject) {
        if (unseen != null) {
            unseen.watched(userAgent, ofOneObject);
        }
    }

    /** Records that the clock has run by itself, faster than the wall clock. Call it only inside {@link #pass}. */
    void recordFastRun() {
        if (unseen != null) {
            unseen.ranFast();
        }
    }

    /** Records a claim about all the time so far. Call it only inside {@link #pass}. */
    public void claimSpan() {
        if (unseen != null) {
            unseen.claimSpan();
        }
    }

    /** Records a request or a watch event. Call it only inside {@link #pass}. */
    public void recordActivity() {
        lastActivity = clock.getAsLong();
        if (quietTicks >= pauseTicks) {
            burstStart = lastActivity;
            burstStartOnWallClock = System.nanoTime();
            heldInBurst = 0;
        }
        quietTicks = 0;
    }

    @Override
    public <T> T pass(Supplier<T> work) {
        lock.lock();
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    /** As {@link #pass}, for work without a result. */
    public void run(Runnable work) {
        pass(() -> {
            work.run();
            return true;
        });
    }

    @Override
    public boolean holdBefore(long time) {
        if (quietTicks >= PAUSES_BEFORE_LONG_JUMP * pauseTicks) {
            return false;
        }
        long wallClockAllowance =
                onDriverThread() ? System.nanoTime() - burstStartOnWallClock : Math.max(0, heldInBurst - MAX_HOLD);
        long limitDuringBurst = burstStart + MAX_CLIENT_LAG + wallClockAllowance;
        long limitAfterPause = quietTicks >= pauseTicks ? lastActivity + MAX_SHORT_JUMP : 0;
        return time > Math.max(limitDuringBurst, limitAfterPause) && waitOneTick();
    }

    @Override
    public boolean holdAtEnd(boolean settled) {
        if (onDriverThread()) {
            return false;
        }
        boolean held = quietTicks < (settled ? PAUSES_BEFORE_LONG_JUMP : 1) * pauseTicks
                && heldInBurst < MAX_HOLD + PAUSES_BEFORE_LONG_JUMP * pauseTicks * TICK
                && waitOneTick();
        if (!held) {
            claimSpan();
        }
        return held;
    }

    private boolean onDriverThread() {
        return Thread.currentThread().equals(driverThread);
    }

    /** Releases the lock for one tick, so that clients can be served. Always returns true, which means "held". */
    private boolean waitOneTick() {
        long start = System.nanoTime();
        try {
            for (long left = TICK; left > 0; ) {
                left = neverSignalled.awaitNanos(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while the clock waited for the API's clients");
        }
        heldInBurst += System.nanoTime() - start;
        if (!watchesAreBehind.getAsBoolean() && !threads.anyRunning()) {
            quietTicks++;
        }
        return true;
    }
}

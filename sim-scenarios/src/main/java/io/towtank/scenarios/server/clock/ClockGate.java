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
 * The gate of a served simulation. After a request or a watch event it holds the clock until the clients have paused.
 *
 * <p>The pause is counted in short waits rather than read from the wall clock, so that it stretches when the machine
 * is loaded or the JVM stops to collect garbage.
 */
public final class ClockGate implements Gate {
    private static final long TICK = 5 * Times.MILLISECOND;

    /** How far the clock runs on before it waits, so that a burst of changes costs one pause. It is the clients' lag. */
    private static final long STRIDE = 100 * Times.MILLISECOND;

    /** To get further than this past the last traffic takes a longer pause. */
    private static final long NEAR = 10 * Times.SECOND;

    private static final int PAUSES_BEFORE_A_LEAP = 5;

    /** After waiting this long for a pause, the clock follows the wall clock. */
    private static final long PATIENCE = 10 * Times.SECOND;

    private final ReentrantLock lock = new ReentrantLock(true);
    private final Condition neverSignalled = lock.newCondition();
    private final LongSupplier clock;
    private final BusyThreads threads = new BusyThreads();
    private volatile long pauseTicks = 10;
    private volatile @Nullable Thread driver;
    private BooleanSupplier watchesAreBehind = () -> false;
    private long quietTicks = Integer.MAX_VALUE;
    private long firstTraffic;
    private long firstTrafficOnWall;
    private long lastTraffic;
    private long heldFor;

    public ClockGate(LongSupplier clock) {
        this.clock = clock;
    }

    public void setPause(Duration pause) {
        if (pause.isNegative() || pause.isZero() || pause.compareTo(Duration.ofMinutes(1)) > 0) {
            throw new IllegalArgumentException("the pause must be above 0 and at most a minute, but is " + pause);
        }
        pauseTicks = (pause.toNanos() + TICK - 1) / TICK;
    }

    public void waitFor(BooleanSupplier behind) {
        watchesAreBehind = behind;
    }

    /** The thread that runs the clock by itself may always keep up with the wall clock, which outruns nobody. */
    void setPacer(Thread thread) {
        driver = thread;
    }

    /** Notes, inside the gate, that a client has asked or been told something. */
    public void noteTraffic() {
        lastTraffic = clock.getAsLong();
        if (quietTicks >= pauseTicks) {
            firstTraffic = lastTraffic;
            firstTrafficOnWall = System.nanoTime();
            heldFor = 0;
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

    @Override
    public boolean holdBefore(long time) {
        if (quietTicks >= PAUSES_BEFORE_A_LEAP * pauseTicks) {
            return false;
        }
        long credit = isPacer() ? System.nanoTime() - firstTrafficOnWall : Math.max(0, heldFor - PATIENCE);
        long byWallClock = firstTraffic + STRIDE + credit;
        return time > Math.max(byWallClock, quietTicks >= pauseTicks ? lastTraffic + NEAR : 0) && tick();
    }

    @Override
    public boolean holdAtEnd(boolean settled) {
        return !isPacer()
                && quietTicks < (settled ? PAUSES_BEFORE_A_LEAP : 1) * pauseTicks
                && heldFor < PATIENCE + PAUSES_BEFORE_A_LEAP * pauseTicks * TICK
                && tick();
    }

    private boolean isPacer() {
        return Thread.currentThread().equals(driver);
    }

    private boolean tick() {
        long start = System.nanoTime();
        try {
            for (long left = TICK; left > 0; ) {
                left = neverSignalled.awaitNanos(left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while the clock waited for the API's clients");
        }
        heldFor += System.nanoTime() - start;
        if (!watchesAreBehind.getAsBoolean() && !threads.anyAtWork()) {
            quietTicks++;
        }
        return true;
    }
}

package io.towtank.scenarios.server.clock;

import io.towtank.core.Simulation;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Advances the simulated clock on a background thread, at a multiple of wall-clock speed. */
public final class ClockDriver {
    static final String THREAD_NAME = "towtank-clock";

    private static final double MAX_SPEED = 100_000;

    private static final long INTERVAL = 10 * Times.MILLISECOND;

    /** After a wait or on a slow machine, the clock catches up on at most this much wall-clock time. */
    private static final long MAX_CATCH_UP = 100 * Times.MILLISECOND;

    private final Simulation simulation;
    private final ClockGate gate;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile double speed;
    private volatile @Nullable Throwable failure;
    private @Nullable Thread thread;

    public ClockDriver(Simulation simulation, ClockGate gate) {
        this.simulation = simulation;
        this.gate = gate;
    }

    public synchronized void setSpeed(double value) {
        if (!(value >= 0 && value <= MAX_SPEED)) {
            throw new IllegalArgumentException("the speed must be from 0 to 100000, but is " + value);
        }
        speed = value;
        if (value == 0) {
            stopThread();
        } else if (thread == null && ended.getCount() > 0) {
            thread = new Thread(this::run, THREAD_NAME);
            thread.setDaemon(true);
            gate.setDriverThread(thread);
            thread.start();
        }
    }

    public void await() throws InterruptedException {
        ended.await();
        if (failure instanceof Error error) {
            throw error;
        } else if (failure instanceof RuntimeException thrown) {
            throw thrown;
        }
    }

    public synchronized void stop() {
        stopThread();
        ended.countDown();
    }

    private void stopThread() {
        if (thread != null) {
            thread.interrupt();
            try {
                thread.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            thread = null;
        }
    }

    private void advance(Duration span) {
        boolean fast = speed > 1;
        try {
            simulation.runUntil(() -> Thread.currentThread().isInterrupted(), span);
        } finally {
            if (fast) {
                gate.run(gate::recordFastRun);
            }
        }
    }

    private void run() {
        try {
            long last = System.nanoTime();
            while (!ended.await(INTERVAL, TimeUnit.NANOSECONDS)) {
                long now = System.nanoTime();
                Duration span = Duration.ofNanos((long) (Math.min(now - last, MAX_CATCH_UP) * speed));
                advance(span);
                last = now;
            }
        } catch (InterruptedException | CancellationException stopped) {
            // The clock stays where it is.
        } catch (RuntimeException | Error problem) {
            failure = problem;
            ended.countDown();
        }
    }
}

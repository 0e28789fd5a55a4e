package io.towtank.scenarios.server.clock;

import io.towtank.core.Simulation;
import io.towtank.core.model.Times;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs the clock by itself, at a multiple of the wall clock. */
public final class ClockDriver {
    static final String THREAD = "towtank-clock";

    private static final double FASTEST = 100_000;

    private static final long BEAT = 10 * Times.MILLISECOND;

    /** Time that was lost to a wait or to a slow machine is made up for no further than this. */
    private static final long LONGEST_BEAT = 100 * Times.MILLISECOND;

    private final Simulation simulation;
    private final ClockGate gate;
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile double speed;
    private volatile @Nullable Throwable fault;
    private @Nullable Thread thread;

    public ClockDriver(Simulation simulation, ClockGate gate) {
        this.simulation = simulation;
        this.gate = gate;
    }

    public synchronized void setSpeed(double value) {
        if (!(value >= 0 && value <= FASTEST)) {
            throw new IllegalArgumentException("the speed must be from 0 to 100000, but is " + value);
        }
        speed = value;
        if (value == 0) {
            halt();
        } else if (thread == null && ended.getCount() > 0) {
            thread = new Thread(this::run, THREAD);
            thread.setDaemon(true);
            gate.setPacer(thread);
            thread.start();
        }
    }

    public void await() throws InterruptedException {
        ended.await();
        if (fault instanceof Error error) {
            throw error;
        } else if (fault instanceof RuntimeException thrown) {
            throw thrown;
        }
    }

    public synchronized void stop() {
        halt();
        ended.countDown();
    }

    private void halt() {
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

    private void run() {
        try {
            long last = System.nanoTime();
            while (!ended.await(BEAT, TimeUnit.NANOSECONDS)) {
                long now = System.nanoTime();
                Duration span = Duration.ofNanos((long) (Math.min(now - last, LONGEST_BEAT) * speed));
                simulation.runUntil(() -> Thread.currentThread().isInterrupted(), span);
                last = now;
            }
        } catch (InterruptedException | CancellationException halted) {
            // The clock stays where it is.
        } catch (RuntimeException | Error problem) {
            fault = problem;
            ended.countDown();
        }
    }
}

package io.towtank.bench.real;

import java.io.IOException;
import java.util.concurrent.DelayQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Runs actions one at a time by the wall clock, on the caller's thread. Any thread may add one. Times are nanoseconds. */
final class WallClockLoop {
    interface Action {
        void run() throws IOException, InterruptedException;
    }

    private record Timer(long due, long order, Action action) implements Delayed {
        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(due - System.nanoTime(), TimeUnit.NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            Timer timer = (Timer) other;
            return due == timer.due ? Long.compare(order, timer.order) : Long.signum(due - timer.due);
        }
    }

    private final DelayQueue<Timer> timers = new DelayQueue<>();
    private final AtomicLong added = new AtomicLong();
    private long lag;
    private boolean running;

    void after(long delay, Action action) {
        timers.add(new Timer(System.nanoTime() + delay, added.incrementAndGet(), action));
    }

    void runFor(long span) throws IOException, InterruptedException {
        running = true;
        after(span, () -> running = false);
        while (running) {
            Timer timer = timers.take();
            timer.action().run();
            lag = Math.max(lag, System.nanoTime() - timer.due());
        }
    }

    /** The longest time from when an action was due until it was done. */
    long lag() {
        return lag;
    }

    void resetLag() {
        lag = 0;
    }
}

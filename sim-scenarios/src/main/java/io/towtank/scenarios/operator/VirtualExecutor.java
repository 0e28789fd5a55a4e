package io.towtank.scenarios.operator;

import io.towtank.core.engine.Range;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An executor whose tasks are an operator's timers. */
final class VirtualExecutor extends AbstractExecutorService implements ScheduledExecutorService {
    /** A task that is due at once waits for a thread, so even a loop of such tasks lets time pass. */
    private static final Range HAND_OVER = new Range(50_000, 500_000);

    private final RunningProcess process;
    private final Set<Job<?>> pending = new LinkedHashSet<>();
    private long lastHandOver;
    private boolean inStage;
    private boolean shutDown;

    VirtualExecutor(RunningProcess process) {
        this.process = process;
    }

    private final class Job<V> extends FutureTask<V> implements ScheduledFuture<V> {
        private final long period;
        private long due;
        private boolean delayed;
        private @Nullable Timer timer;

        Job(Callable<V> work, long period) {
            super(work);
            this.period = period;
        }

        Job<V> startAfter(long delay) {
            delayed = delay > 0;
            due = dueAfter(delay);
            pending.add(this);
            // Like a resync, a periodic task keeps the cluster from settling only until it has seen the last change.
            timer = process.at(due, period > 0 ? Urgency.RETRY : Urgency.WORK, this);
            return this;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The future is this job.
        public void run() {
            if (period == 0) {
                super.run();
            } else if (runAndReset() && !shutDown) {
                startAfter(period);
            }
        }

        /** As on a real executor, the error ends a periodic task, and only its future tells of it. */
        @Override
        protected void setException(Throwable error) {
            if (period > 0 && !process.isKilled()) {
                process.warn("operator-failed", "has a periodic task that will not run again, since it threw " + error);
            }
            super.setException(error);
        }

        @Override
        protected void done() {
            pending.remove(this);
            if (timer != null) {
                timer.cancel();
            }
        }

        /** Never interrupts, since the thread is the simulation's. */
        @Override
        public boolean cancel(boolean interrupt) {
            return super.cancel(false);
        }

        @Override
        public V get() throws InterruptedException, ExecutionException {
            if (!isDone() && !delayed) {
                process.requireRunning();
                run();
            }
            if (!isDone()) {
                throw process.refuse("waits for a task that is due later, but no time passes while its code runs");
            }
            return super.get();
        }

        @Override
        public V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException {
            return get();
        }

        @Override
        public long getDelay(TimeUnit unit) {
            return unit.convert(due - process.context().now(), TimeUnit.NANOSECONDS);
        }

        @Override
        public int compareTo(Delayed other) {
            return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
        }
    }

    private long dueAfter(long delay) {
        process.requireRunning();
        if (shutDown) {
            throw new RejectedExecutionException("the executor has been shut down");
        }
        long now = process.context().now();
        if (delay > 0) {
            return now + Math.min(delay, Long.MAX_VALUE - now);
        }
        lastHandOver =
                Math.max(lastHandOver, now + HAND_OVER.draw(process.context().random()));
        return lastHandOver;
    }

    @Override
    public void execute(Runnable task) {
        long due = dueAfter(0);
        if (task instanceof CompletableFuture.AsynchronousCompletionTask && !inStage) {
            runStage(task);
        } else {
            process.at(due, Urgency.WORK, task);
        }
    }

    /** A stage of a CompletableFuture runs at once, since its caller may join it. A stage that it starts runs later. */
    private void runStage(Runnable stage) {
        inStage = true;
        try {
            stage.run();
        } finally {
            inStage = false;
        }
    }

    @Override
    protected <T> FutureTask<T> newTaskFor(Callable<T> work) {
        return new Job<>(work, 0);
    }

    @Override
    protected <T> FutureTask<T> newTaskFor(Runnable task, T value) {
        return newTaskFor(Executors.callable(task, value));
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) {
        throw process.refuse("calls invokeAny, which needs threads");
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit) {
        return invokeAny(tasks);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(task), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> work, long delay, TimeUnit unit) {
        return new Job<>(work, 0).startAfter(unit.toNanos(delay));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long delay, long period, TimeUnit unit) {
        if (period <= 0) {
            throw new IllegalArgumentException("a period must be positive, but is " + period);
        }
        return new Job<>(Executors.callable(task), unit.toNanos(period)).startAfter(unit.toNanos(delay));
    }

    /** A task takes no time, so a fixed delay is a fixed rate. */
    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long delay, long period, TimeUnit unit) {
        return scheduleAtFixedRate(task, delay, period, unit);
    }

    @Override
    public void shutdown() {
        shutDown = true;
        List.copyOf(pending).stream().filter(job -> job.period > 0).forEach(job -> job.cancel(false));
    }

    @Override
    public List<Runnable> shutdownNow() {
        shutDown = true;
        List<Job<?>> dropped = List.copyOf(pending);
        dropped.forEach(job -> job.cancel(false));
        return List.copyOf(dropped);
    }

    @Override
    public boolean isShutdown() {
        return shutDown;
    }

    @Override
    public boolean isTerminated() {
        return shutDown && pending.isEmpty();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return isTerminated();
    }
}

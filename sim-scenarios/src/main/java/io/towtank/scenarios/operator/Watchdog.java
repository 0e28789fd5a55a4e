package io.towtank.scenarios.operator;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Interrupts an operator's task that waits without a timeout. Its other tasks run on the same thread, so the wait would
 * hang the test.
 */
final class Watchdog implements AutoCloseable {
    static final Watchdog SHARED = new Watchdog(Duration.ofSeconds(1));

    private static final int CHECKS_BEFORE_INTERRUPT = 5;

    private final Set<Task> running = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService checks =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("towtank-watchdog"));

    @SuppressWarnings("FutureReturnValueIgnored") // The checks go on until the executor is shut down.
    Watchdog(Duration interval) {
        checks.scheduleWithFixedDelay(
                () -> running.forEach(Task::check), interval.toNanos(), interval.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Runs the work. If it blocks, the handler is told where, on another thread, and the work is interrupted. */
    void run(Runnable work, Consumer<String> onBlocked) {
        Task task = new Task(onBlocked);
        running.add(task);
        try {
            work.run();
        } finally {
            running.remove(task);
            task.end();
        }
    }

    @Override
    public void close() {
        checks.shutdownNow();
    }

    private static final class Task {
        private final Thread thread = Thread.currentThread();
        private final Consumer<String> onBlocked;
        private int checksWaiting;
        private boolean interrupted;
        private boolean ended;

        Task(Consumer<String> onBlocked) {
            this.onBlocked = onBlocked;
        }

        synchronized void check() {
            checksWaiting = thread.getState() == Thread.State.WAITING ? checksWaiting + 1 : 0;
            if (checksWaiting >= CHECKS_BEFORE_INTERRUPT && !ended) {
                onBlocked.accept(Stream.of(thread.getStackTrace())
                        .filter(frame -> !frame.getClassName().matches("(java|jdk)\\..*"))
                        .findFirst()
                        .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                        .orElse("the JDK"));
                interrupted = true;
                thread.interrupt();
            }
        }

        /** Clears the interrupt, which would otherwise reach the next test on this thread. */
        synchronized void end() {
            ended = true;
            if (interrupted) {
                Thread.interrupted();
            }
        }
    }
}

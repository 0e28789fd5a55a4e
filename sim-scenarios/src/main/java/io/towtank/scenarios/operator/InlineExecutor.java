package io.towtank.scenarios.operator;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs each task at once, for callers that would block until it is done. */
final class InlineExecutor extends AbstractExecutorService {
    private final Consumer<Runnable> beforeSubmit;

    InlineExecutor(Consumer<Runnable> beforeSubmit) {
        this.beforeSubmit = beforeSubmit;
    }

    @Override
    public Future<?> submit(Runnable task) {
        beforeSubmit.accept(task);
        return super.submit(task);
    }

    @Override
    public void execute(Runnable task) {
        task.run();
    }

    @Override
    public void shutdown() {
        // Nothing is ever pending.
    }

    @Override
    public List<Runnable> shutdownNow() {
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return true;
    }
}

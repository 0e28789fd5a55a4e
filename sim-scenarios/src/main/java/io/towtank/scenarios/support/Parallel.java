package io.towtank.scenarios.support;

import io.towtank.core.model.BadInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * Does work on several threads, and hands the results over in order on the caller's. So neither they, nor which failure
 * is thrown, depend on the number of threads.
 */
public final class Parallel {
    /** Enough that no thread waits behind one slow task, and few enough that waiting results take little memory. */
    private static final int AHEAD_FOR_EACH_THREAD = 32;

    private static final int MOST_THREADS = 1024;

    private Parallel() {}

    /** Gives back a number of threads that a user asked for, or refuses it. */
    public static int requireThreads(int count) {
        if (count < 1 || count > MOST_THREADS) {
            throw new BadInputException("the number of threads must be 1 to " + MOST_THREADS + ", but is " + count);
        }
        return count;
    }

    /** The result for each item. After each, {@code progress} is told how many are done. */
    public static <T, R> List<R> map(List<T> items, int threads, Function<T, R> work, IntConsumer progress) {
        List<R> results = new ArrayList<>();
        inOrder(items.size(), threads, index -> work.apply(items.get(index)), result -> {
            results.add(result);
            progress.accept(results.size());
            return true;
        });
        return results;
    }

    /** Gives the result for each index below {@code count} to the taker, until that answers false. */
    public static <R> void inOrder(int count, int threads, IntFunction<R> work, Predicate<R> taker) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, task -> {
            Thread thread = new Thread(task, "towtank-worker");
            thread.setDaemon(true);
            return thread;
        });
        try {
            Deque<Future<R>> ahead = new ArrayDeque<>();
            int next = 0;
            do {
                for (; next < count && ahead.size() < (long) threads * AHEAD_FOR_EACH_THREAD; next++) {
                    int index = next;
                    ahead.addLast(pool.submit(() -> work.apply(index)));
                }
            } while (!ahead.isEmpty() && taker.test(resultOf(ahead.removeFirst())));
        } finally {
            end(pool);
        }
    }

    private static <R> R resultOf(Future<R> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException problem ? problem : new IllegalStateException(e);
        }
    }

    /** Drops the tasks that have not begun, and waits for the others, so that no work outlives the call. */
    private static void end(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

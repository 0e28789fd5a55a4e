package io.towtank.scenarios.server.clock;

import io.towtank.core.model.Times;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * Tells a client in this JVM that is silent because it is thinking, as while it loads its classes, from one that is
 * done. Only threads that were started after the server can be a client's.
 */
final class BusyThreads {
    /** Whoever computes for this long is not answering the API. */
    private static final long LONGEST_THOUGHT = 10 * Times.SECOND;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Set<Long> ignored = new HashSet<>();
    private long busyFor;
    private long lastLook;

    BusyThreads() {
        Arrays.stream(threads.getAllThreadIds()).forEach(ignored::add);
    }

    boolean anyAtWork() {
        long self = threadId();
        long[] candidates = Arrays.stream(threads.getAllThreadIds())
                .filter(id -> id != self && !ignored.contains(id))
                .toArray();
        List<Long> busy = Arrays.stream(threads.getThreadInfo(candidates))
                .filter(Objects::nonNull)
                .filter(thread -> thread.getThreadState() == Thread.State.RUNNABLE && !thread.isInNative())
                .filter(thread -> !runsAnotherTest(thread.getThreadName()))
                .map(ThreadInfo::getThreadId)
                .toList();
        long now = System.nanoTime();
        busyFor = busy.isEmpty() ? 0 : busyFor + Math.min(now - lastLook, Times.SECOND / 10);
        lastLook = now;
        if (busyFor > LONGEST_THOUGHT) {
            ignored.addAll(busy);
            busyFor = 0;
        }
        return !busy.isEmpty();
    }

    /** JUnit runs parallel tests in a fork-join pool of its own. */
    private static boolean runsAnotherTest(String name) {
        return name.startsWith("ForkJoinPool-") || name.equals(ClockDriver.THREAD);
    }

    @SuppressWarnings("deprecation") // Its successor, threadId, came after Java 17.
    private static long threadId() {
        return Thread.currentThread().getId();
    }
}

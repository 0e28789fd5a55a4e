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
 * Detects a client in this JVM that sends nothing because it is still computing, for example loading classes. Only
 * threads that were started after the server count as a client's.
 */
final class BusyThreads {
    /** A thread that stays busy this long is assumed not to be a client, and is ignored from then on. */
    private static final long MAX_BUSY_TIME = 10 * Times.SECOND;
    /** At most this much of the time between two checks counts as busy. */
    private static final long MAX_CHECK_GAP = 100 * Times.MILLISECOND;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Set<Long> ignored = new HashSet<>();
    private long busyFor;
    private long lastCheck;

    BusyThreads() {
        Arrays.stream(threads.getAllThreadIds()).forEach(ignored::add);
    }

    boolean anyRunning() {
        long self = threadId();
        long[] candidates = Arrays.stream(threads.getAllThreadIds())
                .filter(id -> id != self && !ignored.contains(id))
                .toArray();
        List<Long> busy = Arrays.stream(threads.getThreadInfo(candidates))
                .filter(Objects::nonNull)
                .filter(thread -> thread.getThreadState() == Thread.State.RUNNABLE && !thread.isInNative())
                .filter(thread -> !belongsToAnotherTest(thread.getThreadName()))
                .map(ThreadInfo::getThreadId)
                .toList();
        long now = System.nanoTime();
        busyFor = busy.isEmpty() ? 0 : busyFor + Math.min(now - lastCheck, MAX_CHECK_GAP);
        lastCheck = now;
        if (busyFor > MAX_BUSY_TIME) {
            ignored.addAll(busy);
            busyFor = 0;
        }
        return !busy.isEmpty();
    }

    /** Matches JUnit's pool for parallel tests, and the clock thread of any served simulation. */
    private static boolean belongsToAnotherTest(String name) {
        return name.startsWith("ForkJoinPool-") || name.equals(ClockDriver.THREAD_NAME);
    }

    @SuppressWarnings("deprecation") // Its successor, threadId, came after Java 17.
    private static long threadId() {
        return Thread.currentThread().getId();
    }
}

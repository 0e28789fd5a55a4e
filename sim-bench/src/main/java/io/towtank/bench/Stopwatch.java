package io.towtank.bench;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Locale;

/** Times this thread's work. Its CPU time is fairer than the clock on a busy machine, but leaves the collector out. */
final class Stopwatch {
    /** A time in seconds: by the clock, of this thread's CPU, and of garbage collection. */
    record Lap(double elapsed, double cpu, double collecting) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%.2f s (CPU %.2f s, GC %.2f s)", elapsed, cpu, collecting);
        }
    }

    private Stopwatch() {}

    static Lap time(Runnable work) {
        Lap from = now();
        work.run();
        Lap to = now();
        return new Lap(to.elapsed - from.elapsed, to.cpu - from.cpu, to.collecting - from.collecting);
    }

    private static Lap now() {
        long collecting = ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
        long cpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        return new Lap(System.nanoTime() / 1e9, cpu / 1e9, collecting / 1e3);
    }
}

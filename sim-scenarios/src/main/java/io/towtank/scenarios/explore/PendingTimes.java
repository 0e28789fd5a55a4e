package io.towtank.scenarios.explore;

import io.towtank.core.model.Key;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.LongStream;

/** How long each pod was Pending: until it ran, failed or was deleted, or until the run ended. */
final class PendingTimes {
    private final Map<Key<?>, Long> since = new LinkedHashMap<>();
    private final LongStream.Builder waits = LongStream.builder();
    private long[] sorted = {};

    void update(long time, Pod pod, boolean removed) {
        if (!removed && pod.phase() == Phase.PENDING && !pod.isTerminating()) {
            since.putIfAbsent(pod.key(), time);
            return;
        }
        Long began = since.remove(pod.key());
        if (began != null) {
            waits.add(time - began);
        }
    }

    void close(long end) {
        since.values().forEach(began -> waits.add(end - began));
        sorted = waits.build().sorted().toArray();
    }

    /** In seconds, by nearest rank; NaN if no pod was ever Pending. */
    double percentile(int percent) {
        int rank = (int) (((long) sorted.length * percent + 99) / 100);
        return rank == 0 ? Double.NaN : (double) sorted[rank - 1] / Times.SECOND;
    }
}

package io.towtank.plugins.controllers.internal.job;

import io.towtank.core.internal.control.Backoff;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How long a Job, or one of its indexes, waits after failures before it makes another pod. */
final class Retries {
    static final String COUNT = "batch.kubernetes.io/job-index-failure-count";
    static final String IGNORED = "batch.kubernetes.io/job-index-ignored-failure-count";

    private static final Backoff BACKOFF = new Backoff(10 * Times.SECOND, 10 * Times.MINUTE);

    /** The failures of one index so far, and the end of the last. */
    record OfIndex(int counted, int ignored, long last) {
        long dueAt() {
            return last + BACKOFF.after(counted + ignored);
        }
    }

    private final Map<Integer, OfIndex> byIndex = new HashMap<>(0);
    private int failures;
    private long lastFailure;

    /** Takes in the pods that one sync has newly counted. A success wipes out the failures before it. */
    void note(List<Pod> succeeded, List<Pod> failed) {
        long lastSuccess = Times.NEVER;
        for (Pod pod : succeeded) {
            lastSuccess = Math.max(lastSuccess, Jobs.endOf(pod));
            failures = 0;
            byIndex.remove(Jobs.number(pod, Jobs.INDEX));
        }
        for (Pod pod : failed) {
            if (Jobs.endOf(pod) > lastSuccess) {
                failures++;
                lastFailure = Math.max(lastFailure, Jobs.endOf(pod));
            }
        }
    }

    long dueAt() {
        return failures == 0 ? 0 : lastFailure + BACKOFF.after(failures);
    }

    /** Takes in the failure of an index's pod, which carries the counts of those before it. */
    OfIndex noteFailure(int index, Pod pod, boolean ignored) {
        OfIndex now = new OfIndex(
                Math.max(0, Jobs.number(pod, COUNT)) + (ignored ? 0 : 1),
                Math.max(0, Jobs.number(pod, IGNORED)) + (ignored ? 1 : 0),
                Jobs.endOf(pod));
        byIndex.put(index, now);
        return now;
    }

    OfIndex of(int index) {
        return byIndex.getOrDefault(index, new OfIndex(0, 0, 0));
    }
}

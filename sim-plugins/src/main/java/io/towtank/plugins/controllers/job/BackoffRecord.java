package io.towtank.plugins.controllers.job;

import io.towtank.core.actor.Backoff;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.List;

/**
 * A Job's failures since its last success, which say how long it waits before it makes another pod. Under
 * {@code backoffLimitPerIndex} each index has its own, and its pods carry them in annotations.
 */
record BackoffRecord(int failures, long lastFailure) {
    static final BackoffRecord NONE = new BackoffRecord(0, 0);
    static final String COUNT = "batch.kubernetes.io/job-index-failure-count";
    static final String IGNORED = "batch.kubernetes.io/job-index-ignored-failure-count";
    private static final Backoff BACKOFF = new Backoff(10 * Times.SECOND, 10 * Times.MINUTE);

    /** The failures of one index so far, and the end of the last. */
    record OfIndex(int counted, int ignored, long last) {
        static final OfIndex NONE = new OfIndex(0, 0, 0);

        /** The failures up to and including that pod's. */
        static OfIndex after(Pod pod, boolean ignored) {
            return new OfIndex(
                    Math.max(0, Jobs.number(pod, COUNT)) + (ignored ? 0 : 1),
                    Math.max(0, Jobs.number(pod, IGNORED)) + (ignored ? 1 : 0),
                    Jobs.endOf(pod));
        }

        boolean follows(OfIndex other) {
            return counted + ignored >= other.counted + other.ignored && last >= other.last;
        }

        long dueAt() {
            return last + BACKOFF.after(counted + ignored);
        }
    }

    /** With the pods that have newly ended. A success wipes out the failures before it. */
    BackoffRecord with(List<Pod> succeeded, List<Pod> failed) {
        long lastSuccess = Times.NEVER;
        for (Pod pod : succeeded) {
            lastSuccess = Math.max(lastSuccess, Jobs.endOf(pod));
        }
        int count = succeeded.isEmpty() ? failures : 0;
        long last = lastFailure;
        for (Pod pod : failed) {
            if (Jobs.endOf(pod) > lastSuccess) {
                count++;
                last = Math.max(last, Jobs.endOf(pod));
            }
        }
        return new BackoffRecord(count, last);
    }

    long dueAt() {
        return failures == 0 ? 0 : lastFailure + BACKOFF.after(failures);
    }
}

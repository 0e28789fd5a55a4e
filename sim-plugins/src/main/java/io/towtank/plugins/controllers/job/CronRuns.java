package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Dependents;
import io.towtank.plugins.shared.CronSchedule;
import org.jspecify.annotations.Nullable;

/** A CronJob's Jobs, and its next scheduled time, which most syncs find unchanged. */
final class CronRuns extends Dependents<Unstructured> {
    private @Nullable CronSchedule schedule;
    private long from;
    private DueTimes due = new DueTimes(Times.NEVER, false, Times.NEVER);

    DueTimes dueTimes(CronSchedule wanted, long since, long now) {
        if (since != from || now >= due.next() || !wanted.equals(schedule)) {
            schedule = wanted;
            from = since;
            due = DueTimes.of(wanted, since, now);
        }
        return due;
    }
}

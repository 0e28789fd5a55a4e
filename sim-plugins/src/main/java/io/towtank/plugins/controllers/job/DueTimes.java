package io.towtank.plugins.controllers.job;

import io.towtank.core.model.Times;
import io.towtank.plugins.shared.CronSchedule;

/**
 * Where a schedule stands at some moment.
 *
 * @param latest the last due time that has passed, or {@link Times#NEVER}
 * @param many whether more than 100 have passed
 * @param next the first that has not, or {@link Times#NEVER}
 */
record DueTimes(long latest, boolean many, long next) {
    private static final int MANY = 100;

    /** Counts the due times after {@code from}. */
    static DueTimes of(CronSchedule schedule, long from, long now) {
        long latest = Times.NEVER;
        long next = schedule.next(from);
        int passed = 0;
        while (next != Times.NEVER && next <= now) {
            latest = ++passed == MANY + 1 ? skipAhead(schedule, next, now) : next;
            next = schedule.next(latest);
        }
        return new DueTimes(latest, passed > MANY, next);
    }

    /** A passed due time close to now, so that years of missed minutes need not be walked through. */
    private static long skipAhead(CronSchedule schedule, long due, long now) {
        if (schedule instanceof CronSchedule.Every every) {
            return now - (now - due) % every.delay();
        }
        for (long span = Times.MINUTE; now - span > due; span *= 2) {
            long found = schedule.next(now - span);
            if (found != Times.NEVER && found <= now) {
                return found;
            }
        }
        return due;
    }
}

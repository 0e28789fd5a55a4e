package io.towtank.core.api.server;

import io.towtank.core.model.Times;

/** What follows from the rule that time 0 is a cluster that has been running. */
public final class TimeZero {
    private static final long NODE_AGE = Times.DAY;

    private TimeZero() {}

    /** When a node was created that is first seen now: long ago at time 0, and otherwise now. */
    public static long nodeCreationTime(long start, long now) {
        return now == start ? Math.max(0, start - NODE_AGE) : now;
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.model.Times;

/**
 * The stop of one running container: its {@code preStop} hook, then SIGTERM, and SIGKILL at the deadline.
 *
 * @param hookEnd when the hook ends or is cut short
 * @param stopAfter how long the process takes to exit on SIGTERM
 */
record Termination(long hookEnd, long deadline, long stopAfter) {
    /** However short the grace period, a container gets this long after SIGTERM. */
    private static final long LEAST_GRACE = 2 * Times.SECOND;

    /** When the container exits if its turn for SIGTERM comes at that time. */
    long exitAt(long turn) {
        return sigterm(turn) + Math.min(stopAfter, allowance(turn));
    }

    boolean needsSigkill(long turn) {
        return stopAfter > allowance(turn);
    }

    private long sigterm(long turn) {
        return Math.max(hookEnd, Math.min(turn, deadline));
    }

    private long allowance(long turn) {
        return Math.max(LEAST_GRACE, deadline - sigterm(turn));
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.model.Times;

/**
 * The beat and the count of one probe, through all restarts of its container. Only a beat that could change the count
 * is run, so a probe that goes on passing, or a readiness probe that goes on failing, sets no timer.
 */
final class ProbeWorker {
    /** The mean time between the periodic syncs of a pod, each of which probes an unready container. */
    private static final long SYNC_PERIOD = 75 * Times.SECOND;

    final Probe probe;
    /** Its verdict on the current container: started, alive or ready. */
    boolean passing;
    /** The first beat of a restarted kubelet, at which it forgets the verdict. */
    long forgetsAt = Times.FOREVER;

    private long origin;
    private long notBefore;
    private boolean lastPassed = true;
    private int inARow;
    /** An event has told of a failure in the current container. */
    private boolean told;

    ProbeWorker(Probe probe) {
        this.probe = probe;
    }

    /** Its beats fall on that time, and on each whole period after it. */
    void beatFrom(long time) {
        origin = time;
    }

    /** The count carries over from the last container, as it does in the real kubelet. */
    void containerStarted(long startedAt, long now) {
        passing = probe.type() == Probe.Type.LIVENESS;
        told = false;
        notBefore = Math.max(startedAt + probe.initialDelay(), isReadiness() ? now : now + 1);
    }

    void skipUntil(long time) {
        notBefore = Math.max(notBefore, time);
    }

    boolean mayRunAt(long time) {
        return time >= notBefore;
    }

    boolean isReadiness() {
        return probe.type() == Probe.Type.READINESS;
    }

    /** The moment whose state a beat sees. A container starts an instant after the beat that is set at admission. */
    long seenAt(long beat) {
        return isReadiness() ? beat : beat - 1;
    }

    /** The next beat that could change anything, for a process that answers at those times. */
    long nextBeat(long now, Responsiveness process) {
        long from = Math.max(now, notBefore);
        if (probe.unknownPort() != null) {
            from = told ? Times.FOREVER : from;
        } else if (passing && lastPassed) {
            from = Math.max(from, process.nextSilence(seenAt(from)));
        } else if (!passing && !lastPassed && told && isReadiness()) {
            from = process.nextAnswer(from);
        }
        long period = isReadiness() && !passing ? Math.min(probe.period(), SYNC_PERIOD) : probe.period();
        if (from > Times.FOREVER - period) {
            return Times.FOREVER;
        }
        return from <= origin ? origin : from + Math.floorMod(origin - from, period);
    }

    boolean hasFailedBefore() {
        return told;
    }

    /** Counts a result, and returns whether it has reached its threshold. */
    boolean count(boolean passed, long now) {
        skipUntil(now + 1);
        told |= !passed;
        inARow = passed == lastPassed ? inARow + 1 : 1;
        lastPassed = passed;
        boolean decided = inARow >= (passed ? probe.successThreshold() : probe.failureThreshold());
        passing = decided ? passed : passing;
        if (decided && !passed && !isReadiness()) {
            resetCount();
        }
        return decided;
    }

    /** A probe that cannot be made counts neither as passed nor as failed. */
    void discard(long now) {
        skipUntil(now + 1);
        told = true;
    }

    void resetCount() {
        lastPassed = true;
        inARow = 0;
    }
}

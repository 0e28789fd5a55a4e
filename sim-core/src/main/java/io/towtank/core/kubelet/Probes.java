package io.towtank.core.kubelet;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;

/**
 * When a container's probes would pass, and how long they would bear failing. All count from its start.
 *
 * @param startupPass when its startup probe first passes; 0 without one
 * @param readyPass when that and its readiness probe have both passed
 * @param startupLimit when a startup probe that has failed all along gets it killed; {@link #NO_LIMIT} without one
 * @param livenessLimit the same for its liveness probe
 */
record Probes(long startupPass, long readyPass, long startupLimit, long livenessLimit) {
    static final long NO_LIMIT = Long.MAX_VALUE;

    static Probes of(Fields container) {
        Fields startup = container.object("startupProbe");
        long started = nthProbe(startup, "successThreshold", 1);
        long ready = nthProbe(container.object("readinessProbe"), "successThreshold", 1);
        return new Probes(started, Math.max(started, ready), limit(startup), limit(container.object("livenessProbe")));
    }

    boolean hasStartup() {
        return startupLimit != NO_LIMIT;
    }

    private static long limit(Fields probe) {
        return probe.isEmpty() ? NO_LIMIT : nthProbe(probe, "failureThreshold", 3);
    }

    /** When it has run as often as that threshold says. Probes run on their period, but not in the initial delay. */
    private static long nthProbe(Fields probe, String threshold, int usual) {
        long period = probe.integer("periodSeconds", 0) > 0 ? probe.integer("periodSeconds", 0) : 10;
        long skipped = (Math.max(0, probe.integer("initialDelaySeconds", 0)) + period - 1) / period;
        long runs = probe.integer(threshold, 0) > 0 ? probe.integer(threshold, 0) : usual;
        return Times.seconds((skipped + runs - 1) * period);
    }
}

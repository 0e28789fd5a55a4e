package io.towtank.plugins.controllers.hpa;

import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/** What an autoscaler reads of one version of a pod. */
final class MeasuredPod {
    final Pod pod;
    final PodRequests requests;

    /** Whether it is terminating or has failed. */
    final boolean ignored;

    final boolean pending;
    final boolean notReady;

    /** The last transition of its Ready condition. */
    final long readySince;

    /** {@code Times.NEVER} also if it has no Ready condition. */
    final long started;

    private Metrics.@Nullable Meter meter;

    MeasuredPod(Pod pod, PodRequests requests) {
        Condition ready = pod.status().conditions().get(Condition.READY);
        this.pod = pod;
        this.requests = requests;
        this.ignored = pod.isTerminating() || pod.phase() == Phase.FAILED;
        this.pending = pod.phase() == Phase.PENDING;
        this.notReady = ready != null && ready.status().equals("False");
        this.readySince = ready == null ? Times.NEVER : ready.since();
        this.started = ready == null ? Times.NEVER : pod.status().startTime();
    }

    Metrics.Meter meter(Metrics metrics) {
        if (meter == null) {
            meter = metrics.meterOf(pod);
        }
        return meter;
    }

    void usageChanged() {
        meter = null;
    }
}

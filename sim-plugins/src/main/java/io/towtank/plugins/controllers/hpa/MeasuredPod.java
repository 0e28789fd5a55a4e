package io.towtank.plugins.controllers.hpa;

import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Times;

/**
 * What an autoscaler reads of a pod. It serves every pass until the pod or the course of its usage changes.
 *
 * @param ignored whether it is terminating or has failed
 * @param readySince the last transition of its Ready condition
 * @param started {@code Times.NEVER} also if it has no Ready condition
 */
record MeasuredPod(
        Pod pod,
        PodSpec spec,
        Metrics.Meter meter,
        boolean ignored,
        boolean pending,
        boolean notReady,
        long readySince,
        long started) {
    static MeasuredPod of(Pod pod, Metrics metrics) {
        Condition ready = pod.status().conditions().get(Condition.READY);
        return new MeasuredPod(
                pod,
                pod.spec(),
                metrics.meterOf(pod),
                pod.isTerminating() || pod.phase() == Phase.FAILED,
                pod.phase() == Phase.PENDING,
                ready != null && ready.status().equals("False"),
                ready == null ? Times.NEVER : ready.since(),
                ready == null ? Times.NEVER : pod.status().startTime());
    }
}

package io.towtank.plugins.controllers.hpa;

import io.towtank.core.actor.Flags;
import io.towtank.core.model.Times;

/** The autoscaler's flags. Spans are in nanoseconds. */
public record HpaSettings(
        long period, long downscaleWindow, double tolerance, long cpuInitialization, long readinessDelay) {

    public static HpaSettings of(Flags flags) {
        return new HpaSettings(
                flags.period(
                        "horizontal-pod-autoscaler-sync-period",
                        15 * Times.SECOND,
                        "How often each HorizontalPodAutoscaler makes a pass."),
                flags.duration(
                        "horizontal-pod-autoscaler-downscale-stabilization",
                        5 * Times.MINUTE,
                        "It scales down no further than its highest wish of this time."),
                flags.decimal(
                        "horizontal-pod-autoscaler-tolerance",
                        0.1,
                        "How far usage may be from its target, as a ratio, before anything is scaled."),
                flags.duration(
                        "horizontal-pod-autoscaler-cpu-initialization-period",
                        5 * Times.MINUTE,
                        "For this long after its start, a pod's CPU counts only once it is Ready."),
                flags.duration(
                        "horizontal-pod-autoscaler-initial-readiness-delay",
                        30 * Times.SECOND,
                        "A pod that turned unready this soon after its start has never been Ready."));
    }
}

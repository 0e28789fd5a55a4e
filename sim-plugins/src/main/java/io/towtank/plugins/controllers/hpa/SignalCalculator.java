package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Phase;
import java.util.List;

/** Works out how many replicas an External, Object or Pods metric asks for, from its signal. */
final class SignalCalculator {
    private final ReplicaCalculator perPod;
    private final Tolerance tolerance;
    private final List<MeasuredPod> pods;
    private final int current;
    private final int statusReplicas;

    SignalCalculator(
            ReplicaCalculator perPod, Tolerance tolerance, List<MeasuredPod> pods, int current, int statusReplicas) {
        this.perPod = perPod;
        this.tolerance = tolerance;
        this.pods = pods;
        this.current = current;
        this.statusReplicas = statusReplicas;
    }

    ReplicaCalculator.Proposal propose(MetricSpec metric, long millis) {
        if (metric.targetMillis <= 0) {
            return ReplicaCalculator.Proposal.failed(
                    "invalid metric source: neither a value target nor an average value target was set");
        }
        if (!metric.isObjectOrExternal()) {
            return perPod.proposeShared(metric, millis, pods, current);
        }
        double ratio = (double) millis / (double) metric.targetMillis;
        if (metric.isAverage) {
            double average = Math.ceil((double) millis / Math.max(1, statusReplicas));
            boolean tolerated = tolerance.covers((double) millis / ((double) metric.targetMillis * statusReplicas));
            return proposal(tolerated ? statusReplicas : ratio, (long) average);
        }
        if (current == 0 || tolerance.covers(ratio)) {
            return proposal(current == 0 ? ratio : current, millis);
        }
        if (pods.isEmpty()) {
            return ReplicaCalculator.Proposal.failed(
                    "unable to calculate ready pods: no pods returned by selector while calculating replica count");
        }
        long ready = pods.stream()
                .map(measured -> measured.pod)
                .filter(pod -> pod.phase() == Phase.RUNNING && pod.isReady())
                .count();
        return proposal(ratio * (double) ready, millis);
    }

    private static ReplicaCalculator.Proposal proposal(double replicas, long shown) {
        return new ReplicaCalculator.Proposal((int) Math.ceil(replicas), 0, shown, "");
    }
}

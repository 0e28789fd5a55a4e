package io.towtank.plugins.controllers.hpa;

import io.towtank.core.kubelet.Usage;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Times;
import java.util.List;

/** Works out, at one moment, how many replicas one metric asks for. */
final class ReplicaCalculator {

    private final Metrics metrics;
    private final HpaSettings settings;
    private final Tolerance tolerance;
    private final long now;
    private final long nextPass;

    private long validUntil = Times.FOREVER;

    /** What a metric asks for, with the utilization and the amount that the status shows; or else why it cannot say. */
    record Proposal(int replicas, long percent, long millis, String problem) {
        static Proposal failed(String problem) {
            return new Proposal(0, 0, 0, problem);
        }
    }

    /** Sums over some pods, in thousandths. Doubles, as thousandths of a large fleet's bytes overflow a long. */
    private static final class Sum {
        int pods;
        double used;
        double requested;

        void add(int morePods, double moreUsed, double moreRequested) {
            pods += morePods;
            used += moreUsed;
            requested += moreRequested;
        }

        long percent() {
            return (long) (used * 100 / requested);
        }

        long average() {
            return (long) (used / pods);
        }

        double ratio(MetricSpec metric) {
            return metric.utilization > 0
                    ? (double) percent() / metric.utilization
                    : (double) average() / metric.targetMillis;
        }
    }

    ReplicaCalculator(Metrics metrics, HpaSettings settings, Tolerance tolerance, long now, long nextPass) {
        this.nextPass = nextPass;
        this.tolerance = tolerance;
        this.metrics = metrics;
        this.settings = settings;
        this.now = now;
    }

    /** Until when the proposals so far hold, unless a pod changes or the metrics tell of a change. */
    long validUntil() {
        return validUntil;
    }

    Proposal propose(MetricSpec metric, List<MeasuredPod> pods, int current) {
        Sum measured = new Sum();
        Sum unready = new Sum();
        Sum missing = new Sum();
        boolean anySample = false;
        String unrequested = null;
        for (int i = 0; i < pods.size(); i++) {
            MeasuredPod pod = pods.get(i);
            PodRequests.Request requested = pod.requests.of(metric);
            double request = requested.millis();
            // Upstream wants a request even of the pods whose usage it ignores.
            if (unrequested == null && requested.problem() != null) {
                unrequested = requested.problem() + pod.pod.name();
            }
            if (pod.ignored) {
                continue;
            }
            Metrics.Meter meter = pod.meter(metrics);
            Usage usage = meter.usage(metric.container);
            if (validUntil > nextPass) {
                validUntil = Math.min(validUntil, meter.steadyUntil());
            }
            anySample |= usage != null;
            if (pod.pending || (usage != null && metric.isCpu && isWarmingUp(pod))) {
                unready.add(1, 0, request);
            } else if (usage == null) {
                missing.add(1, 0, request);
            } else {
                measured.add(1, metric.millis(metric.isCpu ? usage.cpu() : usage.memory()), request);
            }
        }
        if (measured.pods == 0) {
            return Proposal.failed(
                    anySample
                            ? "did not receive metrics for targeted pods (pods might be unready)"
                            : "unable to get metrics for resource " + metric.name
                                    + ": no metrics returned from resource metrics API");
        }
        if (unrequested != null) {
            return Proposal.failed(unrequested);
        }
        if (metric.utilization > 0 && measured.requested == 0) {
            return Proposal.failed("no metrics returned matched known pods");
        }
        long percent = measured.percent();
        long average = measured.average();
        return new Proposal(replicas(metric, measured, unready, missing, current), percent, average, "");
    }

    /** A Pods metric, whose total the Ready pods share. The others have no sample. */
    Proposal proposeShared(MetricSpec metric, long totalMillis, List<MeasuredPod> pods, int current) {
        Sum measured = new Sum();
        Sum unready = new Sum();
        Sum missing = new Sum();
        for (MeasuredPod pod : pods) {
            if (!pod.ignored) {
                (pod.pending ? unready : pod.pod.isReady() ? measured : missing).add(1, 0, 0);
            }
        }
        if (measured.pods == 0) {
            return Proposal.failed("did not receive metrics for targeted pods (pods might be unready)");
        }
        measured.add(0, (double) totalMillis, 0);
        long average = measured.average();
        return new Proposal(replicas(metric, measured, unready, missing, current), 0, average, "");
    }

    SignalCalculator forSignals(List<MeasuredPod> pods, int current, int statusReplicas) {
        return new SignalCalculator(this, tolerance, pods, current, statusReplicas);
    }

    /** Pods without a usable sample are assumed to use whatever damps the change. */
    private int replicas(MetricSpec metric, Sum measured, Sum unready, Sum missing, int current) {
        double ratio = measured.ratio(metric);
        if (missing.pods == 0 && (unready.pods == 0 || ratio <= 1)) {
            return tolerance.covers(ratio) ? current : (int) Math.ceil(ratio * measured.pods);
        }
        if (ratio > 1) {
            measured.add(missing.pods + unready.pods, 0, missing.requested + unready.requested);
        } else if (ratio < 1) {
            double assumed = metric.utilization > 0
                    ? missing.requested * Math.max(100, metric.utilization) / 100
                    : (double) missing.pods * metric.targetMillis;
            measured.add(missing.pods, assumed, missing.requested);
        }
        double damped = measured.ratio(metric);
        int wanted = (int) Math.ceil(damped * measured.pods);
        boolean turnsRound = damped > 1 ? ratio < 1 || wanted < current : ratio > 1 || wanted > current;
        return tolerance.covers(damped) || turnsRound ? current : wanted;
    }

    private boolean isWarmingUp(MeasuredPod pod) {
        long started = pod.started;
        if (started == Times.NEVER) {
            return true;
        }
        boolean notReady = pod.notReady;
        long initialized = started + settings.cpuInitialization();
        if (now >= initialized) {
            return notReady && pod.readySince < started + settings.readinessDelay();
        }
        // A CPU sample counts once the pod was Ready for all of its window.
        long sampled = metrics.sampledAt(pod.readySince + metrics.window());
        if (notReady || now < sampled) {
            validUntil = Math.min(validUntil, notReady ? initialized : Math.min(initialized, sampled));
            return true;
        }
        return false;
    }
}

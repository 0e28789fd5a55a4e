package io.towtank.plugins.controllers.hpa;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.api.ApiException;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.signal.Reading;
import io.towtank.core.signal.Signals;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One reconciliation of a HorizontalPodAutoscaler, which computes the desired replicas and the status. */
final class Evaluation {
    private static final Gap METRIC = new Gap(
            "hpa-metric", "An autoscaler has a metric other than CPU and memory, and no signal gives its value.");

    private static final String ABLE = "AbleToScale";
    private static final String ACTIVE = "ScalingActive";
    private static final String SCALED_TO_ZERO = "ScaledToZero";
    private static final Fields UNREAD = Fields.of("type", "");

    private final ActorContext context;
    private final boolean recordsZero;
    private final EventRecorder events;
    private final MetricSpecs metricSpecs;
    private final Unstructured autoscaler;
    private final HpaSpec spec;
    private final HpaStatus before;
    private final long now;
    private final List<Fields> currentMetrics = new ArrayList<>(2);
    private Conditions conditions;
    private int current;
    private int desired;

    private long validUntil = Times.FOREVER;
    private boolean rescaled;
    /** The reading behind the winning metric, if that is a signal. */
    private @Nullable Reading decisive;

    /** Whether desired replicas were computed. If not, the status keeps the last value. */
    private boolean decided;

    /** The metric that asks for the most replicas, and how many. */
    private @Nullable MetricSpec winner;

    private int recommendation;

    /** Whether {@code AbleToScale} is true, and has yet to be given a reason. */
    private boolean awaitsReason;

    /** What the evaluations of one controller share. */
    record Shared(ActorContext context, EventRecorder events, MetricSpecs metrics, boolean recordsZero) {}

    private record Failure(Condition condition, String error) {}

    Evaluation(Shared shared, Unstructured autoscaler, HpaSpec spec, HpaStatus before) {
        this.context = shared.context();
        this.events = shared.events();
        this.metricSpecs = shared.metrics();
        this.recordsZero = shared.recordsZero();
        this.autoscaler = autoscaler;
        this.spec = spec;
        this.before = before;
        this.now = context.now();
        this.conditions = before.conditions();
        this.current = before.current();
        this.desired = current;
    }

    boolean wantsChange() {
        return desired != current;
    }

    Tolerance tolerance() {
        return spec.tolerance();
    }

    int desired() {
        return desired;
    }

    /** Until when a further evaluation would find the same, if nothing that it reads changes. */
    long validUntil() {
        return validUntil;
    }

    void lackTarget(String problem) {
        currentMetrics.addAll(before.metrics());
        set(
                ABLE,
                false,
                "FailedGetScale",
                "the HPA controller was unable to get the target's current scale: " + problem);
        events.warning(autoscaler.key(), "FailedGetScale", () -> problem);
    }

    /** Returns whether the metrics decide the size, which they do unless it is 0 or out of bounds. */
    boolean begin(int size) {
        current = size;
        desired = size;
        awaitsReason = conditions.isTrue(ABLE);
        if (!awaitsReason) {
            gotScale();
        }
        int min = spec.min();
        if (size == 0 && !scalesFromZero(min)) {
            set(ACTIVE, false, "ScalingDisabled", "scaling is disabled since the replica count of the target is zero");
            decided = true;
            return false;
        }
        desired = size == 0 ? 0 : Math.max(min, Math.min(spec.max(), size));
        decided = desired != size;
        return !decided;
    }

    private void gotScale() {
        set(ABLE, true, "SucceededGetScale", "the HPA controller was able to get the target's current scale");
    }

    /** From 1.37 a target that somebody else has scaled to zero stays there. */
    private boolean scalesFromZero(int min) {
        return recordsZero ? conditions.isTrue(SCALED_TO_ZERO) : min == 0;
    }

    /** Journals the signal that asks for the change, as its cause. */
    void noteSignal() {
        if (decisive != null) {
            decisive.note(context, autoscaler.key());
        }
    }

    void lackSelector() {
        set(ACTIVE, false, "InvalidSelector", "the HPA target's scale is missing a selector");
        events.warning(autoscaler.key(), "SelectorRequired", () -> "selector is required");
    }

    /** Autoscalers that select the same pods stop scaling, with the reason AmbiguousSelector. */
    void sharePods(Selector selector, List<String> autoscalers) {
        String message = "pods by selector " + selector + " are controlled by multiple HPAs: ["
                + String.join(" ", autoscalers) + "]";
        set(ACTIVE, false, "AmbiguousSelector", message);
        events.warning(autoscaler.key(), "AmbiguousSelector", () -> message);
    }

    /** The highest recommendation wins. While some metric cannot be read, the others may only scale up. */
    void measure(ReplicaCalculator calculator, List<MeasuredPod> pods, TargetState target, ScalingHistory history) {
        List<MetricSpec> metrics = spec.metrics();
        List<Failure> failures = new ArrayList<>(0);
        for (int i = 0; i < metrics.size(); i++) {
            MetricSpec metric = metrics.get(i);
            Reading reading = metric.isSignal ? read(metric) : null;
            ReplicaCalculator.Proposal proposal = reading != null
                    ? calculator
                            .forSignals(pods, current, target.statusReplicas())
                            .propose(metric, reading.millis())
                    : metric.isUsage() ? calculator.propose(metric, pods, current) : unavailable(metric);
            if (!proposal.problem().isEmpty()) {
                failures.add(fail(metric, proposal.problem()));
                // Readers pair the entries with those of the spec by position.
                currentMetrics.add(UNREAD);
            } else {
                currentMetrics.add(metricSpecs.status(metric, proposal.percent(), proposal.millis()));
                if (winner == null || proposal.replicas() > recommendation) {
                    winner = metric;
                    decisive = reading;
                    recommendation = proposal.replicas();
                }
            }
        }
        validUntil = Math.min(validUntil, calculator.validUntil());
        if (!failures.isEmpty() && (winner == null || recommendation < current)) {
            giveUp(failures, metrics.size());
        } else if (winner != null) {
            set(ACTIVE, true, "ValidMetricFound", winner.validMessage());
            follow(history.judge(spec, current, recommendation, now));
        }
    }

    /** Why the size is to change, as the event says it. */
    private String reason() {
        if (winner == null) {
            return "Current number of replicas "
                    + (current > spec.max() ? "above Spec.MaxReplicas" : "below Spec.MinReplicas");
        }
        return recommendation > current
                ? winner.description() + " above target"
                : recommendation < current ? "All metrics below target" : "";
    }

    private @Nullable Reading read(MetricSpec metric) {
        Signals signals = context.service(Signals.class);
        Reading reading =
                signals.find(autoscaler.key(), metric.name).map(signals::read).orElse(null);
        validUntil = Math.min(validUntil, reading == null ? Times.FOREVER : reading.steadyUntil());
        return reading;
    }

    private ReplicaCalculator.Proposal unavailable(MetricSpec metric) {
        if (!context.service(Signals.class).isServed(autoscaler.key(), metric.name)) {
            // This value would keep the target at its size.
            long resting = metric.targetMillis * (metric.isAverage ? Math.max(1, current) : 1);
            context.report(METRIC.about(
                    autoscaler.key(),
                    "it has a metric of type " + metric.type + " (" + metric.name
                            + ") that nothing serves, so the target is never scaled down"
                            + (metric.isSignal
                                    ? "; give its value in the Scenario, as in " + Signals.lineFor(metric.name, resting)
                                    : "")));
        }
        return ReplicaCalculator.Proposal.failed("no metrics API serves this metric");
    }

    private Failure fail(MetricSpec metric, String problem) {
        String message = "failed to get " + metric.subject() + ": " + problem;
        String why = "FailedGet" + metric.type + "Metric";
        Condition failed =
                Condition.of(ACTIVE, false, why, "the HPA was unable to compute the replica count: " + message, now);
        if (hasChanged(failed)) {
            events.warning(autoscaler.key(), why, () -> message);
        }
        return new Failure(failed, "failed to get " + metric.label() + " metric value: " + message);
    }

    private void giveUp(List<Failure> failures, int metrics) {
        Failure first = failures.get(0);
        if (hasChanged(first.condition())) {
            String message = "invalid metrics (" + failures.size() + " invalid out of " + metrics
                    + "), first error is: " + first.error();
            events.warning(autoscaler.key(), "FailedComputeMetricsReplicas", () -> message);
        }
        conditions = conditions.with(first.condition());
    }

    /** Upstream repeats its events in each pass. Most passes are skipped here. */
    private boolean hasChanged(Condition failed) {
        Condition known = conditions.get(ACTIVE);
        return known == null || !known.message().equals(failed.message());
    }

    private void follow(ScalingHistory.Limited limited) {
        if (limited.stabilized() == recommendation) {
            set(ABLE, true, "ReadyForNewScale", "recommended size matches current size");
        } else if (limited.stabilized() > recommendation) {
            set(
                    ABLE,
                    true,
                    "ScaleDownStabilized",
                    "recent recommendations were higher than current one, applying the highest recent recommendation");
        } else {
            set(
                    ABLE,
                    true,
                    "ScaleUpStabilized",
                    "recent recommendations were lower than current one, applying the lowest recent recommendation");
        }
        ScalingHistory.Limit limit = limited.limit();
        set("ScalingLimited", limit != ScalingHistory.Limit.NONE, limit.reason, limit.message);
        desired = current == 0 ? Math.max(spec.min(), limited.replicas()) : limited.replicas();
        decided = true;
        validUntil = Math.min(validUntil, limited.validUntil());
    }

    void rescaled() {
        rescaled = true;
        if (recordsZero && desired == 0) {
            set(SCALED_TO_ZERO, true, SCALED_TO_ZERO, "the HPA controller scaled the workload to zero");
        } else if (recordsZero) {
            set(SCALED_TO_ZERO, false, "NotScaledToZero", "the HPA controller did not scale the workload to zero");
        }
        set(ABLE, true, "SucceededRescale", "the HPA controller was able to update the target scale to " + desired);
        String message = "New size: " + desired + "; reason: " + reason();
        events.normal(autoscaler.key(), "SuccessfulRescale", () -> message);
    }

    void refused(ApiException refusal) {
        set(
                ABLE,
                false,
                "FailedUpdateScale",
                "the HPA controller was unable to update the target scale: " + refusal.getMessage());
        String message = "New size: " + desired + "; reason: " + reason() + "; error: " + refusal.getMessage();
        events.warning(autoscaler.key(), "FailedRescale", () -> message);
    }

    HpaStatus status() {
        if (awaitsReason) {
            gotScale();
        }
        return before.next(
                rescaled ? Times.format(now) : null,
                current,
                decided ? desired : before.desired(),
                currentMetrics,
                conditions);
    }

    private void set(String type, boolean status, String why, String message) {
        awaitsReason &= !type.equals(ABLE);
        Condition known = conditions.get(type);
        if (known == null
                || !known.reason().equals(why)
                || !known.message().equals(message)
                || !known.status().equals(status ? "True" : "False")
                || !known.other().isEmpty()) {
            conditions = conditions.with(Condition.of(type, status, why, message, now));
        }
    }
}

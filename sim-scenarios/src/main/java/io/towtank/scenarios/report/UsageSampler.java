package io.towtank.scenarios.report;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.engine.Urgency;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Note;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.metrics.Metrics;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.HashMap;
import java.util.Map;

/**
 * Samples a node's usage on each journal entry about it, at the points of its usage curves, and at intervals while
 * usage changes. It writes nothing and its timers are idle ones, so the run stays as it is and settles as it would.
 */
final class UsageSampler {
    /** The interval is the elapsed time over a divisor, which falls as the number of nodes grows. */
    private static final int MAX_DIVISOR = 500;

    private static final int MIN_DIVISOR = 10;
    private static final int SAMPLE_BUDGET = 50_000;

    private final ActorContext context;
    private final Metrics metrics;
    private final History history;
    private final Map<String, Alarm> alarms = new HashMap<>();
    private final Alarm sweep;

    UsageSampler(ActorContext context, History history) {
        this.context = context;
        this.metrics = context.service(Metrics.class).reportingTo(doubt -> history.usageWarnings.add(doubt.toString()));
        this.history = history;
        this.sweep = new Alarm(context, () -> history.nodeHistories().forEach(this::follow));
    }

    void sampleAll() {
        history.nodeHistories().forEach(this::sample);
    }

    void observe(Entry entry, NodeHistory nodeHistory) {
        if (entry instanceof Note && entry.actor().startsWith("kubelet/")) {
            // A kubelet writes its note before a kill or a hang, so this is the last chance to sample the peak.
            read(nodeHistory, Math.max(0, elapsed() - Times.MILLISECOND));
        }
        alarmOf(nodeHistory).ringBy(context.now(), Urgency.IDLE);
        // A load that pods share moves on other nodes too.
        scheduleSweep();
    }

    private void sample(NodeHistory nodeHistory) {
        follow(nodeHistory);
        Node node = nodeHistory.node;
        long nextCurvePoint = node == null ? Times.FOREVER : metrics.linearUntil(node);
        if (nextCurvePoint != Times.FOREVER) {
            alarmOf(nodeHistory).ringBy(Math.max(nextCurvePoint, context.now() + 1), Urgency.IDLE);
        }
    }

    private void follow(NodeHistory nodeHistory) {
        read(nodeHistory, elapsed());
        Node node = nodeHistory.node;
        if (!sweep.isPending() && node != null && metrics.steadyUntil(node) < metrics.linearUntil(node)) {
            scheduleSweep();
        }
    }

    private void read(NodeHistory nodeHistory, long time) {
        Node node = nodeHistory.node;
        Usage usage = node == null ? null : metrics.usageOf(node);
        history.set(nodeHistory, Gauge.CPU_USED, time, usage == null ? 0 : usage.cpu());
        history.set(nodeHistory, Gauge.MEMORY_USED, time, usage == null ? 0 : usage.memory());
    }

    private void scheduleSweep() {
        int divisor = Math.max(
                MIN_DIVISOR,
                Math.min(MAX_DIVISOR, SAMPLE_BUDGET / history.nodeHistories().size()));
        sweep.ringBy(context.now() + Math.max(Times.SECOND, elapsed() / divisor), Urgency.IDLE);
    }

    private Alarm alarmOf(NodeHistory nodeHistory) {
        return alarms.computeIfAbsent(nodeHistory.name, name -> new Alarm(context, () -> sample(nodeHistory)));
    }

    private long elapsed() {
        return context.now() - context.startTime();
    }
}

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
 * Reads what the nodes use: when the journal tells of one, at the corners of its usage curves, and at intervals while
 * usage moves. It writes nothing and its timers are idle ones, so the run stays as it is and settles as it would.
 */
final class Sampler {
    /** The interval is this share of the time so far: the finest for a few nodes, and coarser for thousands. */
    private static final int FINEST = 500;

    private static final int COARSEST = 10;
    private static final int NODES_TIMES_FINENESS = 50_000;

    private final ActorContext context;
    private final Metrics metrics;
    private final History history;
    private final Map<String, Alarm> alarms = new HashMap<>();
    private final Alarm sweep;

    Sampler(ActorContext context, History history) {
        this.context = context;
        this.metrics = context.service(Metrics.class).reportingTo(doubt -> history.doubts.add(doubt.toString()));
        this.history = history;
        this.sweep = new Alarm(context, () -> history.tracks().forEach(this::follow));
    }

    void sampleAll() {
        history.tracks().forEach(this::sample);
    }

    void notice(Entry entry, Track track) {
        if (entry instanceof Note && entry.actor().startsWith("kubelet/")) {
            // A kubelet tells of a kill or a hang first, so this is the last sight of the peak that led to it.
            read(track, Math.max(0, elapsed() - Times.MILLISECOND));
        }
        alarm(track).ringBy(context.now(), Urgency.IDLE);
        // A load that pods share moves on other nodes too.
        awaitSweep();
    }

    private void sample(Track track) {
        follow(track);
        Node node = track.node;
        long corner = node == null ? Times.FOREVER : metrics.linearUntil(node);
        if (corner != Times.FOREVER) {
            alarm(track).ringBy(Math.max(corner, context.now() + 1), Urgency.IDLE);
        }
    }

    private void follow(Track track) {
        read(track, elapsed());
        Node node = track.node;
        if (!sweep.isPending() && node != null && metrics.steadyUntil(node) <= context.now()) {
            awaitSweep();
        }
    }

    private void read(Track track, long time) {
        Node node = track.node;
        Usage usage = node == null ? null : metrics.usageOf(node);
        history.set(track, Gauge.CPU_USED, time, usage == null ? 0 : usage.cpu());
        history.set(track, Gauge.MEMORY_USED, time, usage == null ? 0 : usage.memory());
    }

    private void awaitSweep() {
        int fineness = Math.max(
                COARSEST,
                Math.min(FINEST, NODES_TIMES_FINENESS / history.tracks().size()));
        sweep.ringBy(context.now() + Math.max(Times.SECOND, elapsed() / fineness), Urgency.IDLE);
    }

    private Alarm alarm(Track track) {
        return alarms.computeIfAbsent(track.name, name -> new Alarm(context, () -> sample(track)));
    }

    private long elapsed() {
        return context.now() - context.startTime();
    }
}

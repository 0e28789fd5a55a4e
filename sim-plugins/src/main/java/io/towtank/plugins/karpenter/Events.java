package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.model.Key;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Karpenter's events. A reason reaches an object once in its period, whatever the message. */
final class Events {
    private static final long PERIOD = 2 * Times.MINUTE;

    private final ActorContext context;
    private final EventRecorder recorder;
    private final Map<Key<?>, Map<String, Long>> quietUntil = new HashMap<>();

    Events(ActorContext context) {
        this.context = context;
        recorder = context.events("karpenter");
    }

    void normal(Key<?> about, String reason, Supplier<String> message) {
        emit(about, false, reason, PERIOD, message);
    }

    void warning(Key<?> about, String reason, Supplier<String> message) {
        emit(about, true, reason, PERIOD, message);
    }

    void nominated(Pod pod, String target) {
        normal(pod.key(), "Nominated", () -> "Pod should schedule on: " + target);
    }

    void failedScheduling(Pod pod, String error) {
        emit(pod.key(), true, "FailedScheduling", 5 * Times.MINUTE, () -> "Failed to schedule pod, " + error);
    }

    void blocked(StateNode node, String message) {
        onNodeAndClaim(node, "DisruptionBlocked", PERIOD, message);
    }

    void unconsolidatable(StateNode node, String message) {
        onNodeAndClaim(node, "Unconsolidatable", 15 * Times.MINUTE, message);
    }

    void blockedByBudget(NodePool pool, DisruptionReason reason) {
        if (isDue(pool.object.key(), reason.toString(), Times.MINUTE)) {
            recorder.normal(
                    pool.object.key(),
                    "DisruptionBlocked",
                    () -> "No allowed disruptions for disruption reason " + reason + " due to blocking budget");
        }
    }

    private void onNodeAndClaim(StateNode state, String reason, long period, String message) {
        Node node = state.node();
        NodeClaim claim = state.claim();
        if (node != null) {
            emit(node.key(), false, reason, period, () -> message);
        }
        if (claim != null) {
            emit(claim.object().key(), false, reason, period, () -> message);
        }
    }

    private void emit(Key<?> about, boolean warning, String reason, long period, Supplier<String> message) {
        if (isDue(about, reason, period)) {
            recorder.emit(about, warning, reason, message);
        }
    }

    private boolean isDue(Key<?> about, String topic, long period) {
        Map<String, Long> topics = quietUntil.computeIfAbsent(about, absent -> new HashMap<>(4));
        boolean due = topics.getOrDefault(topic, Times.NEVER) <= context.now();
        if (due) {
            topics.put(topic, context.now() + period);
        }
        return due;
    }

    void forget(Key<?> removed) {
        quietUntil.remove(removed);
    }
}

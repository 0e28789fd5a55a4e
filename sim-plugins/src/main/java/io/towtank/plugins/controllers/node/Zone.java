package io.towtank.plugins.controllers.node;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The nodes of one zone: how many are down, and which wait for their NoExecute taint, which is given at a rate. */
final class Zone {
    private static final int FEWEST_FOR_PARTIAL_DISRUPTION = 3;
    private static final long TAINTING_PERIOD = 100 * Times.MILLISECOND;

    private final ActorContext context;
    private final Consumer<String> tainter;
    private final Beat tainting;
    /** The nodes that wait, each with the cause of its wait. */
    private final Map<String, Long> waiting = new LinkedHashMap<>();

    private int ready;
    private int unready;
    private double rate;
    private long nextToken;

    Zone(ActorContext context, double rate, Consumer<String> tainter) {
        this.context = context;
        this.rate = rate;
        this.tainter = tainter;
        this.tainting = new Beat(context, context.now(), TAINTING_PERIOD, this::taintNext);
    }

    void count(boolean isReady, int change) {
        if (isReady) {
            ready += change;
        } else {
            unready += change;
        }
    }

    int size() {
        return ready + unready;
    }

    double rate() {
        return rate;
    }

    boolean hasReadyNode() {
        return ready > 0;
    }

    /** A zone that is wholly down is not partly disrupted: it is emptied at the normal rate. */
    double rateFor(NodeLifecycleSettings settings) {
        // Upstream divides in 32 bits, which decides a zone that is exactly at the threshold.
        boolean partlyDisrupted = ready > 0
                && unready >= FEWEST_FOR_PARTIAL_DISRUPTION
                && (float) unready / size() >= (float) settings.unhealthyShare();
        if (!partlyDisrupted) {
            return settings.rate();
        }
        return size() > settings.largeZone() ? settings.secondaryRate() : 0;
    }

    /** A bucket that had no token starts empty at the new rate. */
    void setRate(double value) {
        if (value == rate) {
            return;
        }
        boolean hadToken = rate > 0 && nextToken <= context.now();
        rate = value;
        nextToken = hadToken || rate == 0 ? context.now() : afterOneToken();
        awaitToken();
    }

    void enqueue(String node) {
        waiting.putIfAbsent(node, context.cause());
        awaitToken();
    }

    void dequeue(String node) {
        if (waiting.remove(node) != null && waiting.isEmpty()) {
            tainting.cancel();
        }
    }

    private void awaitToken() {
        if (rate > 0 && !waiting.isEmpty()) {
            // The pass that found the node ends first, so that the zone's new state applies to this node too.
            tainting.wakeAt(Math.max(nextToken, context.now() + 1), Urgency.WORK);
        } else {
            tainting.cancel();
        }
    }

    private void taintNext() {
        if (nextToken <= context.now()) {
            Map.Entry<String, Long> first = waiting.entrySet().iterator().next();
            waiting.remove(first.getKey());
            nextToken = afterOneToken();
            context.setCause(first.getValue());
            tainter.accept(first.getKey());
        }
        awaitToken();
    }

    private long afterOneToken() {
        return context.now() + Math.round(Math.min(Times.SECOND / rate, 3650.0 * Times.DAY));
    }
}

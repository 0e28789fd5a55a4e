package io.towtank.plugins.controllers.node;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Timer;
import io.towtank.core.kubelet.Heartbeats;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Computes when the node monitor, which sees lease renewals once a period, finds each node unresponsive. */
final class NodeHealthMonitor {
    private static final List<String> POSTED_BY_KUBELET =
            List.of(Condition.READY, "MemoryPressure", "DiskPressure", "PIDPressure");

    private final ActorContext context;
    private final NodeLifecycleSettings settings;
    private final long firstBeat;
    private final Consumer<String> overdue;
    private final Heartbeats heartbeats;
    private final Map<String, Timer> deadlines = new HashMap<>();

    NodeHealthMonitor(ActorContext context, NodeLifecycleSettings settings, long firstBeat, Consumer<String> overdue) {
        this.context = context;
        this.settings = settings;
        this.firstBeat = firstBeat;
        this.overdue = overdue;
        this.heartbeats = context.service(Heartbeats.class);
    }

    void start() {
        heartbeats.onChange(context, node -> countFrom(node, heartbeats.lastRenewal(node)));
        restartGracePeriods();
    }

    void restartGracePeriods() {
        heartbeats.silentNodes().forEach(this::recordHeartbeat);
    }

    /** A new status counts as a heartbeat, whoever wrote it. */
    void recordHeartbeat(String node) {
        countFrom(node, context.now());
    }

    void forget(String node) {
        Timer deadline = deadlines.remove(node);
        if (deadline != null) {
            deadline.cancel();
        }
    }

    boolean isOverdue(String node) {
        Timer deadline = deadlines.get(node);
        return deadline != null && deadline.time() <= context.now() && heartbeats.isSilent(node);
    }

    private void countFrom(String name, long lastSign) {
        forget(name);
        if (heartbeats.isSilent(name)) {
            long period = settings.monitorPeriod();
            long noted = firstBeat + (Math.max(0, lastSign - firstBeat) + period - 1) / period * period;
            // The timer runs just before the monitor's pass, so that one pass finds all nodes that are due.
            deadlines.put(name, context.at(noted + settings.gracePeriod() - 1, () -> overdue.accept(name)));
        }
    }

    /** Returns the node with its conditions set to Unknown. The time of its last heartbeat stays. */
    static Node unknown(Node node, long now) {
        Conditions conditions = node.conditions();
        for (String type : POSTED_BY_KUBELET) {
            Condition old = conditions.get(type);
            if (old == null) {
                conditions = conditions.with(new Condition(
                        type,
                        "Unknown",
                        "NodeStatusNeverUpdated",
                        "Kubelet never posted node status.",
                        now,
                        Fields.EMPTY));
            } else if (!old.status().equals("Unknown")) {
                conditions = conditions.with(new Condition(
                        type,
                        "Unknown",
                        "NodeStatusUnknown",
                        "Kubelet stopped posting node status.",
                        now,
                        old.other()));
            }
        }
        return node.withStatus(conditions.into(node.status()));
    }
}

package io.towtank.plugins.controllers.node;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Beat;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.plugins.controllers.shared.NodePods;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Sets the conditions of silent nodes to Unknown, and gives nodes that are not Ready their NoExecute taint, zone by
 * zone. Upstream's monitor checks every node in each period; this one checks only those whose readiness has changed, or
 * whose grace period has ended.
 */
public final class NodeLifecycleController {
    private static final Taint UNREACHABLE = Taint.of(Taint.UNREACHABLE, Taint.Effect.NO_EXECUTE);
    private static final Taint NOT_READY = Taint.of(Taint.NOT_READY, Taint.Effect.NO_EXECUTE);
    private static final String EXCLUDED_LABEL = "node.kubernetes.io/exclude-disruption";
    static final int WORKERS = 8;

    private final ActorContext context;
    private final NodeLifecycleSettings settings;
    private final ApiClient api;
    private final EventRecorder events;
    private final View<Node> nodes;
    private final Beat monitor;
    private final NodeHealthMonitor healthMonitor;
    private final Map<String, Zone> zones = new TreeMap<>();
    /** The nodes that the next pass looks at, each with the cause. */
    private final Map<String, Long> changed = new LinkedHashMap<>();
    /** What is left of the pass that is under way. */
    private final Deque<Map.Entry<String, Long>> toExamine = new ArrayDeque<>();
    /** The newest version known of each node, which is ahead of the view after a write of this controller. */
    private final Map<String, Node> known = new LinkedHashMap<>();

    private int busyWorkers;
    private int unreadyNodes;
    private boolean everyZoneDown;
    private boolean started;

    private NodeLifecycleController(ActorContext context, NodeLifecycleSettings settings, ApiClient api) {
        this.context = context;
        this.settings = settings;
        this.api = api;
        this.events = context.events("node-controller");
        this.nodes = context.view(Kind.NODE);
        long firstBeat = context.now() + context.random().nextLong(settings.monitorPeriod());
        this.monitor = new Beat(context, firstBeat, settings.monitorPeriod(), this::startPass);
        this.healthMonitor = new NodeHealthMonitor(context, settings, firstBeat, this::lookAt);
    }

    public static Actor actor(NodeLifecycleSettings settings, List<TaintRule> rules, RateLimit limit) {
        return context -> {
            ApiClient api = limit.connect(context);
            new ConditionTainter(context, rules).start(api);
            new NodeLifecycleController(context, settings, api).start();
        };
    }

    private void start() {
        nodes.onChange(this::nodeChanged);
        started = true;
        healthMonitor.start();
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (after != null) {
            if (before == null) {
                added(after);
            } else if (after.isReady() && !before.isReady()) {
                healthMonitor.recordHeartbeat(after.name());
            }
            learn(after);
        } else if (before != null) {
            String name = before.name();
            events.normal(
                    before.key(),
                    "RemovingNode",
                    () -> "Node " + name + " event: Removing Node " + name + " from Controller");
            Node last = known.remove(name);
            if (last != null) {
                count(last, -1);
                zoneOf(last).dequeue(name);
            }
            healthMonitor.forget(name);
            reviewZonesSoon();
        }
    }

    private void added(Node node) {
        String name = node.name();
        if (started) {
            events.normal(
                    node.key(),
                    "RegisteredNode",
                    () -> "Node " + name + " event: Registered Node " + name + " in Controller");
            healthMonitor.recordHeartbeat(name);
        } else if (!node.isReady()) {
            // Upstream checks the node of each pod that it sees for the first time.
            markNotReady(NodePods.list(context, name).iterator(), () -> {});
        }
    }

    private void learn(Node node) {
        Node old = known.get(node.name());
        if (old != null && old.meta().version() >= node.meta().version()) {
            return;
        }
        known.put(node.name(), node);
        if (old == null || old.isReady() != node.isReady() || !old.labels().equals(node.labels())) {
            if (old != null) {
                count(old, -1);
                if (node.isReady() || !old.zoneKey().equals(node.zoneKey())) {
                    zoneOf(old).dequeue(old.name());
                }
            }
            count(node, 1);
            reviewZonesSoon();
        }
        if (!Objects.equals(taintHeld(node), taintDue(node))) {
            lookAt(node.name());
        } else if (!node.isReady()) {
            zoneOf(node).dequeue(node.name());
        }
    }

    private void count(Node node, int change) {
        unreadyNodes += node.isReady() ? 0 : change;
        if (!node.labels().has(EXCLUDED_LABEL)) {
            zoneOf(node).count(node.isReady(), change);
        }
    }

    private Zone zoneOf(Node node) {
        return zones.computeIfAbsent(
                node.zoneKey(), key -> new Zone(context, everyZoneDown ? 0 : settings.rate(), this::taint));
    }

    private void reviewZonesSoon() {
        if (unreadyNodes > 0
                || everyZoneDown
                || zones.values().stream().anyMatch(zone -> zone.rate() != settings.rate())) {
            monitor.wake();
        }
    }

    private void lookAt(String name) {
        changed.putIfAbsent(name, context.cause());
        monitor.wake();
    }

    /** Passes do not overlap: one that the client's rate limit draws out puts off the next. */
    private void startPass() {
        if (busyWorkers > 0) {
            return;
        }
        changed.forEach((name, cause) -> toExamine.add(Map.entry(name, cause)));
        changed.clear();
        busyWorkers = WORKERS;
        for (int i = 0; i < WORKERS; i++) {
            work();
        }
    }

    private void work() {
        while (!toExamine.isEmpty()) {
            Map.Entry<String, Long> next = toExamine.removeFirst();
            context.setCause(next.getValue());
            Node node = known.get(next.getKey());
            if (node != null && healthMonitor.isOverdue(node.name()) && !UNREACHABLE.equals(taintDue(node))) {
                markUnknown(node);
                return;
            } else if (node != null) {
                decideOnTaint(node);
            }
        }
        if (--busyWorkers == 0) {
            reviewZones();
            if (!changed.isEmpty()) {
                monitor.wake();
            }
        }
    }

    private void markUnknown(Node node) {
        String name = node.name();
        // The lease stands in for the version check: a kubelet that returns meanwhile wins.
        api.patch(
                        node,
                        current -> healthMonitor.isOverdue(name)
                                ? NodeHealthMonitor.unknown(current, context.now())
                                : current)
                .then(reply -> {
                    if (!reply.isOk() || reply.value().isReady()) {
                        work();
                        return;
                    }
                    learn(reply.value());
                    decideOnTaint(reply.value());
                    if (node.isReady()) {
                        events.normal(
                                node.key(), "NodeNotReady", () -> "Node " + name + " status is now: NodeNotReady");
                        markNotReady(NodePods.list(context, name).iterator(), this::work);
                    } else {
                        work();
                    }
                });
    }

    /** Writes to one pod after the other, and then goes on with what comes next. */
    private void markNotReady(Iterator<Pod> pods, Runnable next) {
        long cause = context.cause();
        while (pods.hasNext()) {
            Pod pod = pods.next();
            if (pod.isReady()) {
                api.patch(pod, this::notReady).then(reply -> {
                    if (reply.isOk()) {
                        events.warning(pod.key(), "NodeNotReady", () -> "Node is not ready");
                    }
                    context.setCause(cause);
                    markNotReady(pods, next);
                });
                return;
            }
        }
        next.run();
    }

    /** A write that the rate limit has held back must not outlast the node's return, when no kubelet would undo it. */
    private Pod notReady(Pod pod) {
        Node node = known.get(pod.nodeName());
        return node != null && node.isReady()
                ? pod
                : pod.withCondition(Condition.of(Condition.READY, false, context.now()));
    }

    /** Only a first NoExecute taint waits for its turn. Swapping one for the other, or lifting it, does not. */
    private void decideOnTaint(Node node) {
        Taint held = taintHeld(node);
        Taint due = taintDue(node);
        if (held == null && due != null) {
            zoneOf(node).enqueue(node.name());
        } else if (held != null && (everyZoneDown || !held.equals(due))) {
            taint(node.name());
        }
    }

    private void taint(String name) {
        api.patch(Kind.NODE.key(name), node -> {
            Taint due = everyZoneDown ? null : taintDue(node);
            Node cleared = UNREACHABLE.equals(due) ? node : node.withoutTaint(UNREACHABLE);
            cleared = NOT_READY.equals(due) ? cleared : cleared.withoutTaint(NOT_READY);
            return due == null ? cleared : cleared.withTaint(ConditionTainter.added(due, context.now()));
        });
    }

    private void reviewZones() {
        boolean allDown = zones.values().stream().noneMatch(Zone::hasReadyNode)
                && zones.values().stream().anyMatch(zone -> zone.size() > 0);
        if (allDown != everyZoneDown) {
            everyZoneDown = allDown;
            if (allDown) {
                known.values().forEach(this::decideOnTaint);
            } else {
                healthMonitor.restartGracePeriods();
            }
        }
        zones.values().forEach(zone -> zone.setRate(allDown ? 0 : zone.rateFor(settings)));
    }

    private static @Nullable Taint taintDue(Node node) {
        Condition ready = node.conditions().get(Condition.READY);
        if (ready == null || ready.isTrue()) {
            return null;
        }
        return ready.status().equals("False") ? NOT_READY : UNREACHABLE;
    }

    private static @Nullable Taint taintHeld(Node node) {
        if (node.taints().isEmpty()) {
            return null;
        }
        return node.hasTaint(UNREACHABLE) ? UNREACHABLE : node.hasTaint(NOT_READY) ? NOT_READY : null;
    }
}

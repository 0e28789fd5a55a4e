package io.towtank.plugins.autoscaler;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.autoscaler.DrainRules.BlockingPod;
import io.towtank.plugins.autoscaler.ScaleDownPlanner.UnneededNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Taints, drains and deletes one node. If that fails, the node is made schedulable again. */
final class NodeDeletion {
    private static final long EVICTION_RETRY = 10 * Times.SECOND;
    private static final long POD_POLL_INTERVAL = 5 * Times.SECOND;
    private static final long POD_EVICTION_HEADROOM = 30 * Times.SECOND;
    private static final String SCALE_DOWN = "ScaleDown";
    private static final String FAILED = "ScaleDownFailed";

    final UnneededNode candidate;
    private final AutoscalingContext context;

    private final Consumer<Outcome> whenDone;
    private final Options.DeletionOptions options;
    private final Node node;
    private final List<Pod> evicted = new ArrayList<>();
    private final List<String> evictionErrors = new ArrayList<>();
    private int pendingEvictions;

    enum Outcome {
        DELETED,
        TAINT_FAILED,
        ABORTED
    }

    NodeDeletion(AutoscalingContext context, UnneededNode candidate, Consumer<Outcome> whenDone) {
        this.context = context;
        this.candidate = candidate;
        this.whenDone = whenDone;
        this.options = context.options.deletion;
        this.node = candidate.node();
    }

    static void untaintAndUncordon(AutoscalingContext context, Node node) {
        boolean cordons = context.options.deletion.cordon();
        UnaryOperator<Node> restore = current -> current.withoutTaint(TaintConfig.TO_BE_DELETED)
                .withUnschedulable(current.isUnschedulable() && !cordons);
        context.actor.api().patch(node, restore);
    }

    void start() {
        Taint taint = TaintConfig.withTimestamp(TaintConfig.TO_BE_DELETED, context.now());
        context.actor.setCause(candidate.cause());
        UnaryOperator<Node> addTaint =
                current -> current.withTaint(taint).withUnschedulable(current.isUnschedulable() || options.cordon());
        context.actor.api().patch(node, addTaint).then(reply -> {
            NodeInfo info = context.snapshot.node(node.name());
            if (reply.isOk() && info != null) {
                emitStartEvents(info);
                context.actor.after(options.delayAfterTaint(), this::drain);
            } else {
                whenDone.accept(Outcome.TAINT_FAILED);
            }
        });
    }

    private void emitStartEvents(NodeInfo info) {
        context.events.normal(node.key(), SCALE_DOWN, () -> "marked the node as toBeDeleted/unschedulable");
        if (candidate.empty()) {
            context.events.status("ScaleDownEmpty", "Scale-down: removing empty node \"" + node.name() + "\"");
        } else {
            Utilization utilization = Utilization.of(info, context);
            String pods =
                    context.drainRules.podsToMove(info).stream().map(Pod::name).collect(Collectors.joining(","));
            context.events.status(
                    SCALE_DOWN,
                    "Scale-down: removing node " + node.name() + ", utilization: " + utilization
                            + ", pods to reschedule: " + pods);
        }
    }

    /** Checks the node again, because pods may have been bound before the taint took effect. */
    private void drain() {
        NodeInfo info = context.snapshot.node(node.name());
        if (info == null) {
            whenDone.accept(Outcome.DELETED);
            return;
        }
        BlockingPod blocker = context.drainRules.drainOf(info).blocker();
        if (blocker != null
                || (candidate.empty() && !context.drainRules.podsToMove(info).isEmpty())) {
            abort(blocker != null ? blocker.reason() : "new pods scheduled");
            return;
        }
        long deadline = context.now() + options.maxEvictionTime();
        for (Pod pod : info.pods()) {
            if (Pods.isDaemon(pod) ? shouldEvictDaemonSetPod(pod) : !pod.isMirror() && !candidate.empty()) {
                pendingEvictions++;
                context.events.normal(pod.key(), SCALE_DOWN, () -> "deleting pod for node scale down");
                evict(pod, deadline);
            }
        }
        if (pendingEvictions == 0) {
            delete();
        }
    }

    private boolean shouldEvictDaemonSetPod(Pod pod) {
        String annotation = Pods.annotation(pod, "enable-ds-eviction");
        boolean byDefault = candidate.empty() ? options.evictDaemonsIfEmpty() : options.evictDaemonsIfOccupied();
        return annotation.isEmpty() ? byDefault : annotation.equals("true");
    }

    private void evict(Pod pod, long deadline) {
        long grace = pod.spec().gracePeriodSeconds();
        Deletion deletion = Deletion.DEFAULT
                .withUid(pod.uid())
                .withGraceSeconds(options.maxGraceSeconds() > 0 ? Math.min(grace, options.maxGraceSeconds()) : grace);
        context.actor.api().call(server -> server.evict(pod.key(), deletion)).then(reply -> {
            boolean done = reply.isOk() || reply.isNotFound() || isGone(pod);
            if (!done && context.now() + EVICTION_RETRY <= deadline) {
                context.actor.after(EVICTION_RETRY, () -> evict(pod, deadline));
                return;
            }
            // A DaemonSet pod never blocks the deletion, even if its eviction fails or it is slow to terminate.
            if (!Pods.isDaemon(pod) && done) {
                evicted.add(pod);
            } else if (!Pods.isDaemon(pod)) {
                context.events.warning(pod.key(), FAILED, () -> "failed to delete pod for ScaleDown");
                evictionErrors.add("failed to evict pod " + pod.key() + " within allowed timeout (last error: "
                        + reply.refusal().getMessage() + ")");
            }
            if (--pendingEvictions == 0) {
                evictionsFinished();
            }
        });
    }

    private void evictionsFinished() {
        if (evictionErrors.isEmpty()) {
            awaitTermination(context.now() + Times.seconds(options.maxGraceSeconds()) + POD_EVICTION_HEADROOM);
        } else {
            abort("Failed to drain node /" + node.name() + ", due to following errors: ["
                    + String.join(" ", evictionErrors) + "]");
        }
    }

    private void awaitTermination(long deadline) {
        evicted.removeIf(this::isGone);
        if (context.now() >= deadline) {
            abort("Failed to drain node /" + node.name() + ": pods remaining after timeout");
        } else if (evicted.isEmpty()) {
            delete();
        } else {
            context.actor.after(POD_POLL_INTERVAL, () -> awaitTermination(deadline));
        }
    }

    private boolean isGone(Pod pod) {
        Pod current = context.actor.view(Kind.POD).get(pod.key());
        return current == null || !current.uid().equals(pod.uid());
    }

    private void delete() {
        context.events.normal(node.key(), SCALE_DOWN, () -> "nodes removed by cluster autoscaler");
        context.cloud.delete(node.name());
        if (candidate.empty()) {
            context.events.status("ScaleDownEmpty", "Scale-down: empty node " + node.name() + " removed");
        } else {
            context.events.status(SCALE_DOWN, "Scale-down: node " + node.name() + " removed with drain");
        }
        whenDone.accept(Outcome.DELETED);
    }

    private void abort(String why) {
        String what = candidate.empty() ? "failed to delete empty node: " : "failed to drain and delete node: ";
        context.events.warning(node.key(), FAILED, () -> what + why);
        untaintAndUncordon(context, node);
        whenDone.accept(Outcome.ABORTED);
    }
}

package io.towtank.plugins.autoscaler;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The removal of one node: it is tainted, drained and deleted, or else released again. */
final class Removal {
    private static final long EVICTION_RETRY = 10 * Times.SECOND;
    private static final long LOOK_AGAIN = 5 * Times.SECOND;
    private static final long HEADROOM = 30 * Times.SECOND;
    private static final String SCALE_DOWN = "ScaleDown";
    private static final String FAILED = "ScaleDownFailed";

    private final Parts parts;
    private final Picture picture;
    private final DrainRules rules;
    private final Planner.Unneeded plan;
    private final Consumer<Outcome> whenDone;
    private final Options.Draining options;
    private final Node node;
    private final List<Pod> evicted = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private int unanswered;

    enum Outcome {
        REMOVED,
        NOT_STARTED,
        GIVEN_UP
    }

    Removal(Parts parts, Picture picture, DrainRules rules, Planner.Unneeded plan, Consumer<Outcome> whenDone) {
        this.parts = parts;
        this.picture = picture;
        this.rules = rules;
        this.plan = plan;
        this.whenDone = whenDone;
        this.options = parts.options().draining;
        this.node = plan.node();
    }

    /** Takes off the taint and the cordon that a removal put on. */
    static void release(Parts parts, Node node) {
        boolean cordons = parts.options().draining.cordon();
        parts.context()
                .api()
                .patch(
                        node,
                        current -> current.withoutTaint(NodeTaints.TO_BE_DELETED)
                                .withUnschedulable(current.isUnschedulable() && !cordons));
    }

    Planner.Unneeded plan() {
        return plan;
    }

    void start() {
        Taint taint = NodeTaints.stamped(NodeTaints.TO_BE_DELETED, parts.now());
        parts.context().setCause(plan.cause());
        parts.context()
                .api()
                .patch(
                        node,
                        current -> current.withTaint(taint)
                                .withUnschedulable(current.isUnschedulable() || options.cordon()))
                .then(reply -> {
                    NodeInfo info = picture.node(node.name());
                    if (reply.isOk() && info != null) {
                        announce(info);
                        parts.context().after(options.afterTaint(), this::drain);
                    } else {
                        whenDone.accept(Outcome.NOT_STARTED);
                    }
                });
    }

    private void announce(NodeInfo info) {
        parts.events().normal(node.key(), SCALE_DOWN, () -> "marked the node as toBeDeleted/unschedulable");
        if (plan.empty()) {
            parts.events().status(false, "ScaleDownEmpty", "Scale-down: removing empty node \"" + node.name() + "\"");
        } else {
            Utilization utilization = Utilization.of(info, parts.options().candidacy, parts.now());
            String pods = rules.toMove(info).stream().map(Pod::name).collect(Collectors.joining(","));
            parts.events()
                    .status(
                            false,
                            SCALE_DOWN,
                            "Scale-down: removing node " + node.name() + ", utilization: " + utilization
                                    + ", pods to reschedule: " + pods);
        }
    }

    /** Pods may have come while the taint was on its way, so the node is judged once more. */
    private void drain() {
        NodeInfo info = picture.node(node.name());
        if (info == null) {
            whenDone.accept(Outcome.REMOVED);
            return;
        }
        DrainRules.Obstacle obstacle = rules.obstacleOn(info);
        if (obstacle != null || (plan.empty() && !rules.toMove(info).isEmpty())) {
            giveUp(obstacle != null ? obstacle.text() : "new pods scheduled");
            return;
        }
        long deadline = parts.now() + options.evictionTime();
        for (Pod pod : info.pods()) {
            if (Pods.isDaemon(pod) ? isEvictedDaemon(pod) : !pod.isMirror() && !plan.empty()) {
                unanswered++;
                parts.events().normal(pod.key(), SCALE_DOWN, () -> "deleting pod for node scale down");
                evict(pod, deadline);
            }
        }
        if (unanswered == 0) {
            delete();
        }
    }

    private boolean isEvictedDaemon(Pod pod) {
        String own = Pods.annotation(pod, "enable-ds-eviction");
        boolean byDefault = plan.empty() ? options.daemonSetsOfEmpty() : options.daemonSetsOfOccupied();
        return own.isEmpty() ? byDefault : own.equals("true");
    }

    private void evict(Pod pod, long deadline) {
        long grace = pod.spec().gracePeriodSeconds();
        Deletion deletion = Deletion.DEFAULT
                .withUid(pod.uid())
                .withGraceSeconds(options.graceSeconds() > 0 ? Math.min(grace, options.graceSeconds()) : grace);
        parts.context().api().call(server -> server.evict(pod.key(), deletion)).then(reply -> {
            boolean done = reply.isOk() || reply.isNotFound() || isGone(pod);
            if (!done && parts.now() + EVICTION_RETRY <= deadline) {
                parts.context().after(EVICTION_RETRY, () -> evict(pod, deadline));
                return;
            }
            // A DaemonSet's pod is asked to go, but neither a refusal nor a slow exit holds the node.
            if (!Pods.isDaemon(pod) && done) {
                evicted.add(pod);
            } else if (!Pods.isDaemon(pod)) {
                parts.events().warning(pod.key(), FAILED, () -> "failed to delete pod for ScaleDown");
                refusals.add("failed to evict pod " + pod.key() + " within allowed timeout (last error: "
                        + reply.refusal().getMessage() + ")");
            }
            if (--unanswered == 0) {
                answered();
            }
        });
    }

    private void answered() {
        if (refusals.isEmpty()) {
            awaitPods(parts.now() + Times.seconds(options.graceSeconds()) + HEADROOM);
        } else {
            giveUp("Failed to drain node /" + node.name() + ", due to following errors: [" + String.join(" ", refusals)
                    + "]");
        }
    }

    private void awaitPods(long deadline) {
        evicted.removeIf(this::isGone);
        if (parts.now() >= deadline) {
            giveUp("Failed to drain node /" + node.name() + ": pods remaining after timeout");
        } else if (evicted.isEmpty()) {
            delete();
        } else {
            parts.context().after(LOOK_AGAIN, () -> awaitPods(deadline));
        }
    }

    private boolean isGone(Pod pod) {
        Pod current = parts.context().view(Kind.POD).get(pod.key());
        return current == null || !current.uid().equals(pod.uid());
    }

    private void delete() {
        parts.events().normal(node.key(), SCALE_DOWN, () -> "nodes removed by cluster autoscaler");
        parts.cloud().delete(node.name());
        if (plan.empty()) {
            parts.events().status(false, "ScaleDownEmpty", "Scale-down: empty node " + node.name() + " removed");
        } else {
            parts.events().status(false, SCALE_DOWN, "Scale-down: node " + node.name() + " removed with drain");
        }
        whenDone.accept(Outcome.REMOVED);
    }

    private void giveUp(String why) {
        String what = plan.empty() ? "failed to delete empty node: " : "failed to drain and delete node: ";
        parts.events().warning(node.key(), FAILED, () -> what + why);
        release(parts, node);
        whenDone.accept(Outcome.GIVEN_UP);
    }
}

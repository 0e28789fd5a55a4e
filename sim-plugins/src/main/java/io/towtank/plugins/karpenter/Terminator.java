package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.Deletion;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Drains the node of a deleted NodeClaim or Node, ends its machine, and then lets both objects go. */
final class Terminator implements Cluster.Listener {
    private static final Backoff EVICTION_RETRIES = new Backoff(100 * Times.MILLISECOND, 10 * Times.SECOND);
    private static final long STUCK_AFTER = Times.MINUTE;
    private static final long REMINDER = 2 * Times.MINUTE;
    private static final String EXCLUDE_FROM_BALANCERS = "node.kubernetes.io/exclude-from-external-load-balancers";
    private static final List<String> CRITICAL = List.of("system-cluster-critical", "system-node-critical");

    private final Cluster cluster;
    private final ActorContext context;
    private final WorkQueue<String> drains;
    /** Repeats the event of a drain that is held up. */
    private final WorkQueue<String> reminders;

    private final WorkQueue<String> evictionQueue;
    private final Map<String, Pod> toEvict = new HashMap<>();
    /** For each node that is being drained, the journal entry of its deletion. */
    private final Map<String, Long> causes = new HashMap<>();

    Terminator(Cluster cluster) {
        this.cluster = cluster;
        context = cluster.context;
        drains = new WorkQueue<>(context, context.api(), this::sync);
        reminders = new WorkQueue<>(context, context.api(), (name, api) -> drains.add(name));
        evictionQueue = new WorkQueue<>(context, context.api(), Integer.MAX_VALUE, EVICTION_RETRIES, this::evict);
    }

    @Override
    public void nodeChanged(StateNode state) {
        Node node = state.node();
        NodeClaim claim = state.claim();
        if ((node != null && isHeld(node)) || (claim != null && isHeld(claim.object()))) {
            drains.add(state.name);
        }
        if (node != null && isHeld(node)) {
            causes.putIfAbsent(state.name, context.cause());
        } else if (causes.remove(state.name) != null) {
            drains.cancelLater(state.name);
            reminders.cancelLater(state.name);
        }
    }

    private static boolean isHeld(ApiObject object) {
        return object.isTerminating() && object.meta().finalizers().contains(KarpenterApi.FINALIZER);
    }

    /** A drain looks at its pods once a second. */
    @Override
    public void podChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod either = Objects.requireNonNull(after != null ? after : before);
        if (causes.containsKey(either.nodeName())) {
            drains.addAt(either.nodeName(), Times.truncate(context.now()) + Times.SECOND);
        }
        if (after == null) {
            toEvict.remove(either.uid());
        }
    }

    private void sync(String name, ApiClient api) {
        StateNode state = cluster.node(name);
        if (state == null) {
            return;
        }
        Node node = state.node();
        NodeClaim claim = state.claim();
        if (node != null && isHeld(node)) {
            context.setCause(causes.getOrDefault(name, context.cause()));
            if (claim != null && !claim.object().isTerminating()) {
                api.delete(claim.object());
            }
            finish(state, node, claim == null ? Times.FOREVER : claim.terminationTime(), api);
        } else if (claim != null && isHeld(claim.object())) {
            if (node != null && state.isRegistered() && !node.isTerminating()) {
                api.delete(node);
            } else {
                cluster.fleet.terminate(name);
                api.patch(
                        claim.object(),
                        current -> current.withMeta(current.meta().withoutFinalizer(KarpenterApi.FINALIZER)));
            }
        }
    }

    private void finish(StateNode state, Node node, long deadline, ApiClient api) {
        boolean isLost = !node.isReady() && !cluster.fleet.exists(node.name());
        if (!isLost && (!node.hasTaint(KarpenterApi.DISRUPTED) || !node.labels().has(EXCLUDE_FROM_BALANCERS))) {
            api.patch(
                    node,
                    current -> current.withTaint(KarpenterApi.DISRUPTED)
                            .withMeta(current.meta()
                                    .withLabels(current.labels().with(EXCLUDE_FROM_BALANCERS, "karpenter"))));
        } else if (isLost || drain(state, deadline, api)) {
            api.patch(node, current -> current.withMeta(current.meta().withoutFinalizer(KarpenterApi.FINALIZER)))
                    .onSuccess(released -> cluster.fleet.terminate(node.name()));
        }
    }

    /** Evicts the pods of the next round. Returns whether none is left to wait for. */
    private boolean drain(StateNode state, long deadline, ApiClient api) {
        long now = context.now();
        List<Pod> waiting = state.pods().stream()
                .filter(pod -> Pods.isDrainable(pod)
                        && !(pod.isTerminating() && now > pod.meta().deletionTime() + STUCK_AFTER))
                .toList();
        if (waiting.isEmpty()) {
            return true;
        }
        Key<Node> key = Kind.NODE.key(state.name);
        if (deadline != Times.FOREVER) {
            cluster.events.warning(
                    key,
                    "TerminationGracePeriodExpiring",
                    () -> "All pods will be deleted by " + Times.format(deadline));
        }
        int round = waiting.stream().mapToInt(Terminator::roundOf).min().orElseThrow();
        for (Pod pod : waiting) {
            if (roundOf(pod) == round && Pods.isEvictable(pod) && toEvict.putIfAbsent(pod.uid(), pod) == null) {
                evictionQueue.add(pod.uid());
            }
            if (pod.isTerminating()) {
                drains.addAt(state.name, pod.meta().deletionTime() + STUCK_AFTER + Times.SECOND);
            }
            if (deadline != Times.FOREVER && (!pod.isTerminating() || pod.meta().deletionTime() > deadline)) {
                deleteInTime(pod, deadline, api);
            }
        }
        int count = waiting.size();
        cluster.events.warning(
                key, "FailedDraining", () -> "Failed to drain node, " + count + " pods are waiting to be evicted");
        waiting.stream()
                .filter(pod -> pod.isActive() && KarpenterApi.hasDoNotDisrupt(pod))
                .findFirst()
                .ifPresent(pod -> cluster.noteStay(
                        state,
                        "its drain waits for the pod " + pod.key() + ", which has " + KarpenterApi.DO_NOT_DISRUPT));
        reminders.addAt(state.name, now + REMINDER, Urgency.IDLE);
        return false;
    }

    private static int roundOf(Pod pod) {
        return (CRITICAL.contains(pod.specFields().string("priorityClassName", "")) ? 2 : 0)
                + (Pods.isDaemon(pod) ? 1 : 0);
    }

    /** Deletes the pod its own grace period before the node's ends. */
    private void deleteInTime(Pod pod, long deadline, ApiClient api) {
        long own = pod.spec().gracePeriodSeconds();
        long due = deadline - Times.seconds(own);
        if (context.now() < due) {
            drains.addAt(pod.nodeName(), due);
            return;
        }
        long granted = Math.max(1, (deadline - context.now()) / Times.SECOND);
        if (!pod.isTerminating() || granted < pod.meta().deletionGraceSeconds()) {
            cluster.events.normal(
                    pod.key(),
                    "Disrupted",
                    () -> "Deleting the pod to accommodate the terminationTime " + Times.format(deadline)
                            + " of the node. The pod was granted " + granted + " seconds of grace-period of its " + own
                            + " terminationGracePeriodSeconds. This bypasses the PDB of the pod and the do-not-disrupt annotation.");
            api.delete(pod.key(), Deletion.DEFAULT.withUid(pod.uid()).withGraceSeconds(granted));
        }
    }

    private void evict(String uid, ApiClient api) {
        Pod pod = toEvict.get(uid);
        if (pod == null) {
            return;
        }
        api.evict(pod).then(reply -> {
            StateNode state = cluster.node(pod.nodeName());
            if (reply.isOk()) {
                NodeClaim claim = state == null ? null : state.claim();
                String reason = claim == null ? "" : claim.reason(NodeClaim.DISRUPTION_REASON);
                cluster.events.normal(
                        pod.key(),
                        "Evicted",
                        () -> "Evicted pod: " + (reason.isEmpty() ? "Forceful Termination" : reason));
            } else if (!reply.isNotFound() && state != null && state.staysBecause.isEmpty()) {
                cluster.noteStay(
                        state,
                        "its drain cannot evict the pod " + pod.key() + ": "
                                + reply.refusal().getMessage());
            }
        });
    }
}

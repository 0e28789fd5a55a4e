package io.towtank.core.actor;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Reply;
import io.towtank.core.api.View;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** {@code kubectl drain --ignore-daemonsets}, which cordons all its nodes and then empties one after another. */
public final class NodeDrain {
    private static final long RETRY_PERIOD = 5 * Times.SECOND;
    private static final int TOO_MANY_REQUESTS = 429;

    private final Deque<String> waiting;
    private final BiPredicate<String, List<Pod>> mayEmpty;
    private final Consumer<String> warn;

    /** Maps the uid of each pod that must still leave the current node to the reason why it has not. */
    private final Map<String, String> held = new LinkedHashMap<>();

    private String node = "";
    private Runnable whenDone = () -> {};

    /** {@code mayEmpty} gets each node with the pods that would leave it; one that it refuses is only cordoned. */
    public NodeDrain(List<String> nodes, BiPredicate<String, List<Pod>> mayEmpty, Consumer<String> warn) {
        this.waiting = new ArrayDeque<>(nodes);
        this.mayEmpty = mayEmpty;
        this.warn = warn;
    }

    /** Runs the action once the last pod has left, or has been refused for good. */
    public void whenDone(Runnable action) {
        whenDone = action;
    }

    public void start(ApiServer server, ActorContext parent) {
        waiting.forEach(name -> server.patch(Kind.NODE.key(name), old -> old.withUnschedulable(true)));
        parent.spawn("drain", this::nextNode);
    }

    /** The node and the pod that it waits for; empty once it is done. */
    public Optional<String> obstacle() {
        return held.values().stream().findFirst().map(why -> "node " + node + ": " + why);
    }

    private static boolean mustLeave(Pod pod) {
        return !pod.isMirror() && (pod.isFinished() || !pod.isControlledBy(Kind.DAEMON_SET));
    }

    private void nextNode(ActorContext context) {
        while (held.isEmpty() && !waiting.isEmpty()) {
            node = waiting.remove();
            View<Pod> pods = context.podsOn(node);
            List<Pod> leaving =
                    pods.list().stream().filter(NodeDrain::mustLeave).toList();
            if (mayEmpty.test(node, leaving)) {
                leaving.forEach(pod -> takeOn(context, pod));
                pods.onChange((before, after) -> {
                    if (before != null && (after == null || !after.uid().equals(before.uid()))) {
                        release(context, before);
                    }
                });
            }
        }
        if (held.isEmpty()) {
            whenDone.run();
        }
    }

    private void takeOn(ActorContext context, Pod pod) {
        held.put(pod.uid(), "pod " + pod.key() + " is being evicted");
        evict(context, pod);
    }

    private void evict(ActorContext context, Pod pod) {
        if (held.containsKey(pod.uid())) {
            context.api().evict(pod).then(reply -> answered(context, pod, reply));
        }
    }

    private void answered(ActorContext context, Pod pod, Reply<Pod> reply) {
        if (!held.containsKey(pod.uid())) {
            return;
        }
        if (reply.isOk() || reply.isNotFound()) {
            held.put(pod.uid(), "pod " + pod.key() + " is still terminating");
            return;
        }
        String refusal =
                "pod " + pod.key() + " was not evicted: " + reply.refusal().getMessage();
        if (reply.refusal().code() == TOO_MANY_REQUESTS) {
            held.put(pod.uid(), refusal);
            context.at(context.now() + RETRY_PERIOD, Urgency.RETRY, () -> evict(context, pod));
        } else {
            warn.accept(refusal);
            release(context, pod);
        }
    }

    private void release(ActorContext context, Pod pod) {
        if (held.remove(pod.uid()) != null) {
            nextNode(context);
        }
    }
}

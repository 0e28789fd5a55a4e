package io.towtank.scenarios.internal.steps;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.Reply;
import io.towtank.core.api.View;
import io.towtank.core.engine.Urgency;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.scenarios.internal.targets.Roster;
import io.towtank.scenarios.internal.targets.Target;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * {@code drain}: as {@code kubectl drain --ignore-daemonsets}, which cordons all its nodes and then empties one after
 * another.
 *
 * @param force whether the user knows that pods without a controller, and emptyDir data, are lost
 */
record Drain(Target nodes, boolean force) implements Step {
    private static final long RETRY_PERIOD = 5 * Times.SECOND;
    private static final int TOO_MANY_REQUESTS = 429;

    static Step read(Input input) {
        return new Drain(
                Target.nodes(input, "force"),
                input.isObject() && input.get("force").bool(false));
    }

    @Override
    public void verify(Roster roster) {
        nodes.verify(roster);
    }

    @Override
    public void run(Stage stage) {
        Deque<String> names = new ArrayDeque<>();
        for (ApiObject node : stage.find(nodes, "")) {
            stage.server().patch(Kind.NODE.cast(node), old -> old.withUnschedulable(true));
            names.add(node.name());
        }
        stage.context().spawn("drain", context -> new Progress(stage, context, names).nextNode());
    }

    private final class Progress {
        private final Stage stage;
        private final ActorContext context;
        private final Deque<String> waiting;
        /** For the uid of each pod that must still leave the present node: what holds it. */
        private final Map<String, String> held = new LinkedHashMap<>();

        private String node = "";

        Progress(Stage stage, ActorContext context, Deque<String> waiting) {
            this.stage = stage;
            this.context = context;
            this.waiting = waiting;
            stage.atEnd().accept(this::warnIfUnfinished);
        }

        void nextNode() {
            while (held.isEmpty() && !waiting.isEmpty()) {
                node = waiting.remove();
                View<Pod> pods = context.podsOn(node);
                pods.list().forEach(this::takeOn);
                pods.onChange((before, after) -> {
                    if (before != null && (after == null || !after.uid().equals(before.uid()))) {
                        release(before);
                    }
                });
            }
        }

        private void takeOn(Pod pod) {
            if (pod.isMirror() || (pod.isControlledBy(Kind.DAEMON_SET) && !pod.isFinished())) {
                return;
            }
            if (!force && !pod.isFinished()) {
                if (pod.meta().controller() == null) {
                    stage.warn("evicts pods that have no controller, which kubectl does only with --force");
                }
                if (pod.spec().volumes().stream().anyMatch(volume -> volume.has("emptyDir"))) {
                    stage.warn("evicts pods with an emptyDir, which kubectl does only with --delete-emptydir-data");
                }
            }
            held.put(pod.uid(), "pod " + pod.key() + " is being evicted");
            evict(pod);
        }

        private void evict(Pod pod) {
            if (held.containsKey(pod.uid())) {
                context.api().evict(pod).then(reply -> answered(pod, reply));
            }
        }

        private void answered(Pod pod, Reply<Pod> reply) {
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
                context.at(context.now() + RETRY_PERIOD, Urgency.RETRY, () -> evict(pod));
            } else {
                stage.warn(refusal);
                release(pod);
            }
        }

        private void release(Pod pod) {
            if (held.remove(pod.uid()) != null) {
                nextNode();
            }
        }

        private void warnIfUnfinished() {
            if (!held.isEmpty()) {
                stage.warn("did not finish with node " + node + ": "
                        + held.values().iterator().next());
            }
        }
    }
}

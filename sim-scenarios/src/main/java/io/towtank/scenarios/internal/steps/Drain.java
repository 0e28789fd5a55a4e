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
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * {@code drain}: as {@code kubectl drain --ignore-daemonsets}, which cordons all its nodes and then empties one after
 * another.
 *
 * @param force as {@code --force}: pods without a controller may be lost
 * @param deleteEmptyDirData as {@code --delete-emptydir-data}
 */
record Drain(Target nodes, boolean force, boolean deleteEmptyDirData) implements Step {
    private static final long RETRY_PERIOD = 5 * Times.SECOND;
    private static final int TOO_MANY_REQUESTS = 429;

    static Step read(Input input) {
        Target nodes = Target.nodes(input, "force", "deleteEmptyDirData");
        return input.isObject()
                ? new Drain(
                        nodes,
                        input.get("force").bool(false),
                        input.get("deleteEmptyDirData").bool(false))
                : new Drain(nodes, false, false);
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

    private static boolean mustLeave(Pod pod) {
        return !pod.isMirror() && (pod.isFinished() || !pod.isControlledBy(Kind.DAEMON_SET));
    }

    /** What would be lost for good, and has not been allowed. */
    private List<String> objectionsTo(List<Pod> leaving) {
        List<String> objections = new ArrayList<>();
        if (!force) {
            named(leaving, pod -> pod.meta().controller() == null)
                    .ifPresent(pods -> objections.add("pods without a controller (" + pods + ") unless force is true"));
        }
        if (!deleteEmptyDirData) {
            named(leaving, pod -> pod.spec().volumes().stream().anyMatch(volume -> volume.has("emptyDir")))
                    .ifPresent(pods ->
                            objections.add("pods with an emptyDir (" + pods + ") unless deleteEmptyDirData is true"));
        }
        return objections;
    }

    /** A finished pod has nothing left to lose. */
    private static Optional<String> named(List<Pod> pods, Predicate<Pod> loses) {
        List<String> names = pods.stream()
                .filter(pod -> !pod.isFinished() && loses.test(pod))
                .map(pod -> pod.key().toString())
                .toList();
        return names.isEmpty() ? Optional.empty() : Optional.of(Stage.listed(names));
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
                List<Pod> leaving =
                        pods.list().stream().filter(Drain::mustLeave).toList();
                List<String> objections = objectionsTo(leaving);
                if (!objections.isEmpty()) {
                    stage.warn(
                            "node " + node + " stays cordoned, and none of its pods is evicted: as kubectl, it refuses "
                                    + String.join(", and ", objections));
                    continue;
                }
                leaving.forEach(this::takeOn);
                pods.onChange((before, after) -> {
                    if (before != null && (after == null || !after.uid().equals(before.uid()))) {
                        release(before);
                    }
                });
            }
        }

        private void takeOn(Pod pod) {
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

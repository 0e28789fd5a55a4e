package io.towtank.plugins.controllers.node;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.ActorHandle;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.api.ApiClient;
import io.towtank.core.engine.Timer;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Times;
import io.towtank.core.model.Toleration;
import io.towtank.plugins.controllers.shared.NodePods;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Deletes the pods of a node with NoExecute taints when their tolerations run out, regardless of budgets. */
public final class TaintEvictionController {
    private static final String REASON = "TaintManagerEviction";
    private static final long FOR_EVER = Long.MAX_VALUE;

    private final ActorContext context;
    private final ApiClient api;
    private final EventRecorder events;
    private final Map<String, TaintedNode> tainted = new HashMap<>();

    private TaintEvictionController(ActorContext context, ApiClient api) {
        this.context = context;
        this.api = api;
        this.events = context.events("taint-eviction-controller");
    }

    public static Actor actor(RateLimit limit) {
        return context -> context.view(Kind.NODE)
                .onChange(new TaintEvictionController(context, limit.connect(context))::nodeChanged);
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (after == null) {
            TaintedNode gone = before == null ? null : tainted.get(before.name());
            if (gone != null) {
                gone.outliveNode();
            }
            return;
        }
        List<Taint> taints = after.taints().isEmpty()
                ? List.of()
                : after.taints().stream()
                        .filter(taint -> taint.effect() == Taint.Effect.NO_EXECUTE)
                        .toList();
        TaintedNode node = tainted.get(after.name());
        if (node == null && !taints.isEmpty()) {
            tainted.put(after.name(), new TaintedNode(after.name(), taints));
        } else if (node != null && taints.isEmpty()) {
            tainted.remove(after.name());
            node.release();
        } else if (node != null) {
            node.retaint(taints);
        }
    }

    /** How long the pod may stay. For each taint, only the first toleration that matches counts. */
    private static long stay(Pod pod, List<Taint> taints) {
        long least = FOR_EVER;
        for (Taint taint : taints) {
            least = Math.min(least, stay(pod, taint));
        }
        return least;
    }

    private static long stay(Pod pod, Taint taint) {
        for (Toleration toleration : pod.spec().tolerations()) {
            if (toleration.tolerates(taint)) {
                Long seconds = toleration.seconds();
                return seconds == null ? FOR_EVER : Times.seconds(Math.max(0, seconds));
            }
        }
        return 0;
    }

    private static boolean toleratesAll(Pod pod, List<Taint> taints) {
        return taints.stream().allMatch(taint -> taint.isToleratedBy(pod.spec().tolerations()));
    }

    private void delete(Pod pod) {
        Key<Pod> key = pod.key();
        events.normal(key, REASON, () -> "Marking for deletion Pod " + key);
        // Upstream reads the pod first, which counts against its rate limit.
        api.get(key).onSuccess(read -> api.patch(pod, this::marked).onSuccess(api::delete));
    }

    private Pod marked(Pod pod) {
        return pod.withCondition(Condition.of(
                Condition.DISRUPTION_TARGET,
                true,
                "DeletionByTaintManager",
                "Taint manager: deleting due to NoExecute taint",
                context.now()));
    }

    /** Only the pods of such a node are watched. */
    private final class TaintedNode {
        private final String name;
        /** A timer that has run stays here until its pod is gone, so that no pod is deleted twice. */
        private final Map<Key<Pod>, Timer> evictions = new LinkedHashMap<>();

        private final ActorHandle watch;
        private List<Taint> taints;
        private boolean nodeGone;

        TaintedNode(String name, List<Taint> taints) {
            this.name = name;
            this.taints = taints;
            long cause = context.cause();
            this.watch = NodePods.watch(
                    context,
                    name,
                    pods -> pods.onChange((before, after) -> {
                        if (after != null && after.meta().version() < cause) {
                            context.setCause(cause);
                        }
                        podChanged(before, after);
                    }));
        }

        void retaint(List<Taint> now) {
            if (nodeGone || !now.equals(taints)) {
                nodeGone = false;
                taints = now;
                NodePods.list(context, name).forEach(this::consider);
            }
        }

        void release() {
            List.copyOf(evictions.keySet()).forEach(this::cancel);
            watch.stop();
        }

        /** Deleting the node calls off no eviction, unless it comes back without the taints. */
        void outliveNode() {
            nodeGone = true;
            stopIfDone();
        }

        private void stopIfDone() {
            if (nodeGone && evictions.isEmpty()) {
                tainted.remove(name);
                watch.stop();
            }
        }

        private void podChanged(@Nullable Pod before, @Nullable Pod after) {
            if (after == null && before != null) {
                cancel(before.key());
                stopIfDone();
            } else if (after != null
                    && !nodeGone
                    && (before == null || !before.spec().equals(after.spec()))) {
                consider(after);
            }
        }

        private void consider(Pod pod) {
            Timer set = evictions.get(pod.key());
            long stay = stay(pod, taints);
            // A further taint does not restart a running timer, unless the pod does not tolerate it at all.
            if (set != null && (!set.isPending() || (stay != FOR_EVER && toleratesAll(pod, taints)))) {
                return;
            }
            cancel(pod.key());
            if (stay != FOR_EVER) {
                evictions.put(pod.key(), context.after(stay, () -> delete(pod)));
            }
        }

        private void cancel(Key<Pod> key) {
            Timer timer = evictions.remove(key);
            if (timer != null && timer.isPending()) {
                timer.cancel();
                events.normal(key, REASON, () -> "Cancelling deletion of Pod " + key);
            }
        }
    }
}

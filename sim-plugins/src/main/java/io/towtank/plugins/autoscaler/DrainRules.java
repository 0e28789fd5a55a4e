package io.towtank.plugins.autoscaler;

import io.towtank.core.api.View;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which pods must move before their node can go, and which keep it from going. */
final class DrainRules {
    private static final List<Kind<Unstructured>> CONTROLLERS =
            List.of(Kind.REPLICA_SET, Kind.REPLICATION_CONTROLLER, Kind.STATEFUL_SET, Kind.JOB, Kind.DAEMON_SET);

    private final Parts parts;
    private final Budgets budgets;
    private final Options.Blocking options;
    private final Map<Kind<Unstructured>, View<Unstructured>> controllers = new HashMap<>();

    /**
     * What keeps a node.
     *
     * @param lapsesAt when time alone lifts it, or {@link Times#NEVER}
     */
    record Obstacle(String text, long lapsesAt) {
        static Obstacle of(Pod pod, String why) {
            return new Obstacle("the pod " + pod.key() + " " + why, Times.NEVER);
        }
    }

    DrainRules(Parts parts, Budgets budgets) {
        this.parts = parts;
        this.budgets = budgets;
        this.options = parts.options().blocking;
    }

    /** The pods that need another node, in a new list. Without any, the node counts as empty. */
    List<Pod> toMove(NodeInfo node) {
        List<Pod> pods = new ArrayList<>(node.pods());
        pods.removeIf(pod -> Pods.isResident(pod) || Pods.isOverdue(pod, parts.now()));
        return pods;
    }

    @Nullable
    Obstacle obstacleOn(NodeInfo node) {
        for (Pod pod : node.pods()) {
            Obstacle obstacle = pod.isMirror() || Pods.isOverdue(pod, parts.now()) ? null : obstacleIn(pod);
            if (obstacle != null) {
                return obstacle;
            }
        }
        return null;
    }

    /** The first rule that applies decides. */
    private @Nullable Obstacle obstacleIn(Pod pod) {
        Owner owner = pod.meta().controller();
        Kind<Unstructured> kind = owner == null
                ? null
                : CONTROLLERS.stream().filter(owner::is).findFirst().orElse(null);
        if (options.customControllers() && owner != null && kind != null) {
            Unstructured controller = viewOf(kind).get(kind.key(pod.namespace(), owner.name()));
            if (controller == null) {
                return Obstacle.of(pod, "has a controller that is gone");
            }
            if (hasTooFewReplicas(controller)) {
                return Obstacle.of(pod, "has a controller with fewer replicas than min-replica-count");
            }
        }
        String safeToEvict = Pods.annotation(pod, "safe-to-evict");
        if (Pods.isDaemon(pod) || safeToEvict.equals("true")) {
            return null;
        }
        if (owner == null || (options.customControllers() && !isStock(owner))) {
            return Obstacle.of(pod, "is not replicated");
        }
        List<Key<Unstructured>> selecting = budgets.selecting(pod);
        if (options.systemPods() && pod.namespace().equals("kube-system") && selecting.isEmpty()) {
            long lapsesAt = pod.meta().creationTime() + options.systemPodTimeout();
            return lapsesAt <= parts.now()
                    ? null
                    : new Obstacle("the system pod " + pod.key() + " has no disruption budget", lapsesAt);
        }
        if (safeToEvict.equals("false")) {
            return Obstacle.of(pod, "is annotated as not safe to evict");
        }
        if (options.localStorage() && hasLocalStorage(pod)) {
            return Obstacle.of(pod, "has local storage");
        }
        for (Key<Unstructured> budget : selecting) {
            if (budgets.left(budget) < 1) {
                return Obstacle.of(pod, "is under the budget " + budget.name() + ", which has no disruption left");
            }
        }
        return null;
    }

    /** Upstream goes by the kind's name alone here, whatever its API group. */
    private static boolean isStock(Owner owner) {
        return CONTROLLERS.stream().anyMatch(kind -> kind.name().equals(owner.kind()));
    }

    private boolean hasTooFewReplicas(Unstructured controller) {
        return (controller.kind().equals(Kind.REPLICA_SET) || controller.kind().equals(Kind.REPLICATION_CONTROLLER))
                && controller.spec().integer("replicas", 1) < options.minReplicas();
    }

    private View<Unstructured> viewOf(Kind<Unstructured> kind) {
        return controllers.computeIfAbsent(kind, unseen -> {
            View<Unstructured> view = parts.context().view(kind);
            view.onChange((before, after) -> {
                if (before == null || after == null || hasTooFewReplicas(before) != hasTooFewReplicas(after)) {
                    parts.agenda().changed();
                }
            });
            return view;
        });
    }

    private static boolean hasLocalStorage(Pod pod) {
        for (Fields volume : pod.spec().volumes()) {
            boolean local = volume.has("hostPath")
                    || (volume.has("emptyDir")
                            && !volume.object("emptyDir").string("medium", "").equals("Memory"));
            if (local
                    && !List.of(Pods.annotation(pod, "safe-to-evict-local-volumes")
                                    .split(",", -1))
                            .contains(volume.string("name", ""))) {
                return true;
            }
        }
        return false;
    }
}

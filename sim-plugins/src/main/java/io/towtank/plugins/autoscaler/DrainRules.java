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

/** Decides which pods must move before their node is removed, and which pods block its removal. */
final class DrainRules {
    private static final List<Kind<Unstructured>> CONTROLLERS =
            List.of(Kind.REPLICA_SET, Kind.REPLICATION_CONTROLLER, Kind.STATEFUL_SET, Kind.JOB, Kind.DAEMON_SET);

    private final AutoscalingContext context;
    private final Options.SkipNodesWith options;
    private final Map<Kind<Unstructured>, View<Unstructured>> controllers = new HashMap<>();

    /** What the rules say of each pod that has been looked at, until it changes or the rules' other inputs do. */
    private Map<Key<Pod>, Verdict> verdicts = new HashMap<>();

    /**
     * All that the rules say of a pod, but what its budgets have left.
     *
     * @param heedsBudgets whether an exhausted budget makes it block
     * @param ignoredAt when it has been terminating for so long that it no longer counts
     */
    private record Verdict(
            @Nullable BlockingPod blocker,
            boolean heedsBudgets,
            List<RemainingPdbTracker.Budget> budgets,
            boolean moves,
            long ignoredAt) {}

    /**
     * What the removal of a node takes, unless a pod blocks it.
     *
     * @param pods those that need another node
     * @param budgets one entry for each eviction under a budget
     */
    record Drain(@Nullable BlockingPod blocker, List<Pod> pods, List<RemainingPdbTracker.Budget> budgets) {}

    /** Why a pod blocks its node's removal, and when that ends by itself ({@link Times#NEVER} if it does not). */
    record BlockingPod(String reason, long expiresAt) {
        static BlockingPod of(Pod pod, String reason) {
            return new BlockingPod("the pod " + pod.key() + " " + reason, Times.NEVER);
        }
    }

    DrainRules(AutoscalingContext context) {
        this.context = context;
        this.options = context.options.skipNodesWith;
        context.budgets.watch(this::forgetAll);
    }

    void forget(Key<Pod> pod) {
        verdicts.remove(pod);
    }

    private void forgetAll() {
        if (!verdicts.isEmpty()) {
            verdicts = new HashMap<>();
        }
    }

    /** Returns a new list of the pods that need another node. A node without any counts as empty. */
    List<Pod> podsToMove(NodeInfo node) {
        List<Pod> pods = new ArrayList<>(node.pods());
        pods.removeIf(pod -> Pods.isDaemonOrMirror(pod) || Pods.isLongTerminating(pod, context.now()));
        return pods;
    }

    Drain drainOf(NodeInfo node) {
        long now = context.now();
        List<Pod> all = node.pods();
        List<Pod> pods = new ArrayList<>(all.size());
        List<RemainingPdbTracker.Budget> budgets = new ArrayList<>(all.size());
        for (int i = 0; i < all.size(); i++) {
            Pod pod = all.get(i);
            Verdict verdict = verdictOn(pod);
            if (verdict == null || verdict.ignoredAt() <= now) {
                continue;
            }
            BlockingPod blocker = asBlockingPod(pod, verdict);
            if (blocker != null) {
                return new Drain(blocker, List.of(), List.of());
            }
            if (verdict.moves()) {
                pods.add(pod);
                budgets.addAll(verdict.budgets());
            }
        }
        return new Drain(null, pods, budgets);
    }

    private @Nullable BlockingPod asBlockingPod(Pod pod, Verdict verdict) {
        BlockingPod blocker = verdict.blocker();
        if (blocker != null) {
            return blocker.expiresAt() == Times.NEVER || blocker.expiresAt() > context.now() ? blocker : null;
        }
        for (int i = 0; verdict.heedsBudgets() && i < verdict.budgets().size(); i++) {
            RemainingPdbTracker.Budget budget = verdict.budgets().get(i);
            if (budget.isExhausted()) {
                return BlockingPod.of(pod, "is under the budget " + budget.name + ", which has no disruption left");
            }
        }
        return null;
    }

    /** May be null for a pod that does not count. */
    private @Nullable Verdict verdictOn(Pod pod) {
        Verdict verdict = verdicts.get(pod.key());
        if (verdict == null && !pod.isMirror() && !Pods.isLongTerminating(pod, context.now())) {
            List<RemainingPdbTracker.Budget> budgets = List.copyOf(context.budgets.budgetsOf(pod));
            boolean isSafe =
                    Pods.isDaemon(pod) || Pods.annotation(pod, "safe-to-evict").equals("true");
            verdict = new Verdict(
                    applyRules(pod, isSafe, !budgets.isEmpty()),
                    !isSafe,
                    budgets,
                    !Pods.isDaemon(pod),
                    pod.isTerminating() ? Pods.longTerminatingAt(pod) : Times.FOREVER);
            verdicts.put(pod.key(), verdict);
        }
        return verdict;
    }

    /** The first rule that applies decides. */
    private @Nullable BlockingPod applyRules(Pod pod, boolean isSafe, boolean hasBudget) {
        Owner owner = pod.meta().controller();
        Kind<Unstructured> kind = owner == null
                ? null
                : CONTROLLERS.stream().filter(owner::is).findFirst().orElse(null);
        if (options.customControllers() && owner != null && kind != null) {
            Unstructured controller = viewOf(kind).get(kind.key(pod.namespace(), owner.name()));
            if (controller == null) {
                return BlockingPod.of(pod, "has a controller that is gone");
            }
            if (hasTooFewReplicas(controller)) {
                return BlockingPod.of(pod, "has a controller with fewer replicas than min-replica-count");
            }
        }
        if (isSafe) {
            return null;
        }
        if (owner == null || (options.customControllers() && !isBuiltIn(owner))) {
            return BlockingPod.of(pod, "is not replicated");
        }

        if (options.systemPods() && pod.namespace().equals("kube-system") && !hasBudget) {
            long expiresAt = pod.meta().creationTime() + options.systemPodTimeout();
            return new BlockingPod("the system pod " + pod.key() + " has no disruption budget", expiresAt);
        }
        if (Pods.annotation(pod, "safe-to-evict").equals("false")) {
            return BlockingPod.of(pod, "is annotated as not safe to evict");
        }
        if (options.localStorage() && hasLocalStorage(pod)) {
            return BlockingPod.of(pod, "has local storage");
        }
        return null;
    }

    /** Upstream compares only the kind here, and not its API group. */
    private static boolean isBuiltIn(Owner owner) {
        return CONTROLLERS.stream().anyMatch(kind -> kind.name().equals(owner.kind()));
    }

    private boolean hasTooFewReplicas(Unstructured controller) {
        return (controller.kind().equals(Kind.REPLICA_SET) || controller.kind().equals(Kind.REPLICATION_CONTROLLER))
                && controller.replicas() < options.minReplicas();
    }

    private View<Unstructured> viewOf(Kind<Unstructured> kind) {
        return controllers.computeIfAbsent(kind, unseen -> {
            View<Unstructured> view = context.actor.view(kind);
            view.onChange((before, after) -> {
                if (before == null || after == null || hasTooFewReplicas(before) != hasTooFewReplicas(after)) {
                    forgetAll();
                    context.clusterChanged();
                }
            });
            return view;
        });
    }

    private static boolean hasLocalStorage(Pod pod) {
        String safeToEvict = Pods.annotation(pod, "safe-to-evict-local-volumes");
        for (Fields volume : pod.spec().volumes()) {
            boolean inMemory = volume.object("emptyDir").string("medium", "").equals("Memory");
            boolean local = volume.has("hostPath") || (volume.has("emptyDir") && !inMemory);
            if (local && !List.of(safeToEvict.split(",", -1)).contains(volume.string("name", ""))) {
                return true;
            }
        }
        return false;
    }
}

package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Sandbox;
import io.towtank.plugins.autoscaler.DrainRules.BlockingPod;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the unneeded nodes by simulating the removal of each scale-down candidate in the sandbox. */
final class ScaleDownPlanner {
    final ScaleDownCandidates candidates;
    final UnremovableNodes unremovable;
    private final AutoscalingContext context;

    private final HintingSimulator simulator;

    private Map<String, UnneededNode> unneeded = new LinkedHashMap<>();

    /** The nodes are listed once in a pass, because listing them after each removal is too slow. */
    private List<NodeInfo> destinations = List.of();

    /**
     * A node whose pods all fit elsewhere.
     *
     * @param risky whether a PodDisruptionBudget forbids evicting its pods all at once
     * @param cause the journal note that first called it unneeded
     */
    record UnneededNode(Node node, NodeGroupState group, long since, boolean empty, boolean risky, long cause) {
        String name() {
            return node.name();
        }
    }

    ScaleDownPlanner(AutoscalingContext context) {
        this.context = context;
        this.unremovable = new UnremovableNodes(context);
        this.simulator = new HintingSimulator(context.sandbox);
        this.candidates = new ScaleDownCandidates(context);
    }

    Map<String, UnneededNode> unneeded() {
        return unneeded;
    }

    /** Finds the unneeded nodes and removes them from the sandbox. An excluded node is not removed or given pods. */
    void plan(BitSet excluded) {
        Map<String, UnneededNode> found = new LinkedHashMap<>();
        destinations = List.of();
        simulator.beginPass();
        long maxUnneeded = maxUnneeded();
        candidates.visit(unneeded.keySet(), unremovable, candidate -> {
            NodeInfo info = context.snapshot.node(candidate.name());
            if (found.size() < maxUnneeded && info != null && !excluded.get(info.index())) {
                simulateRemoval(info, candidate.group(), excluded, found);
            }
            return found.size() < maxUnneeded;
        });
        context.budgets.reset();
        if (!found.keySet().equals(unneeded.keySet())) {
            context.clusterChanged();
        }
        unneeded = found;
    }

    /** Upstream caps the unneeded nodes at what it can delete in the unneeded time, and caps each pass's growth. */
    private long maxUnneeded() {
        long parallelism = context.options.deletion.parallelism();
        long passes = Math.max(
                1, Math.min(Integer.MAX_VALUE, context.options.delays.unneeded() / context.options.scanInterval));
        return Math.min(unneeded.size() + 2 * parallelism, parallelism * (passes + 1));
    }

    private void simulateRemoval(
            NodeInfo info, NodeGroupState group, BitSet excluded, Map<String, UnneededNode> found) {
        Node node = info.node();
        DrainRules.Drain drain = context.drainRules.drainOf(info);
        BlockingPod blocker = drain.blocker() != null ? drain.blocker() : reschedulePods(info, drain.pods(), excluded);
        if (blocker == null) {
            found.put(node.name(), markUnneeded(node, group, drain));
        } else {
            unremovable.add(node.name(), blocker);
        }
    }

    /** Moves the pods and removes the node in the sandbox. If a pod fits nowhere, undoes that and says which. */
    private @Nullable BlockingPod reschedulePods(NodeInfo info, List<Pod> pods, BitSet excluded) {
        Sandbox sandbox = context.sandbox;
        if (destinations.isEmpty() && !pods.isEmpty()) {
            destinations = sandbox.cluster().nodes();
        }
        int mark = sandbox.mark();
        if (hasSpreadConstraints(pods)) {
            // A draining node still counts as a topology spread domain, unless nodeTaintsPolicy is Honor.
            sandbox.putNode(info.node().withTaint(TaintConfig.TO_BE_DELETED));
        }
        Predicate<NodeInfo> allowed = other -> other.index() != info.index() && !excluded.get(other.index());
        boolean vacated = false;
        for (int i = 0; i < pods.size(); i++) {
            Pod pod = pods.get(i);
            // All the pods leave first, but only a filter that looks at other nodes can tell.
            if (!vacated && !sandbox.judgesEachNodeAlone(pod)) {
                vacated = true;
                remove(pods.subList(i, pods.size()));
            }
            if (simulator.schedule(pod, destinations, allowed) == null) {
                remove(pods.subList(i, pods.size()));
                sandbox.undo(mark);
                return BlockingPod.of(pod, "fits no other node");
            }
        }
        sandbox.removeNode(info.name());
        return null;
    }

    private void remove(List<Pod> pods) {
        pods.forEach(pod -> context.sandbox.removePod(pod.key()));
    }

    private static boolean hasSpreadConstraints(List<Pod> pods) {
        for (Pod pod : pods) {
            if (!pod.spec().spreadConstraints().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    private UnneededNode markUnneeded(Node node, NodeGroupState group, DrainRules.Drain drain) {
        List<Pod> pods = drain.pods();
        boolean risky = !context.budgets.charge(drain.budgets());
        UnneededNode known = unneeded.get(node.name());
        if (known != null) {
            return new UnneededNode(node, group, known.since(), pods.isEmpty(), risky, known.cause());
        }
        String why = pods.isEmpty() ? "no pod needs it" : "it is underused, and its pods fit other nodes";
        long cause = context.snapshot.note(node.name(), "is unneeded: " + why);
        return new UnneededNode(node, group, context.now(), pods.isEmpty(), risky, cause);
    }
}

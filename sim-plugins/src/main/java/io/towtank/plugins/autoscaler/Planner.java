package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Sandbox;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the unneeded nodes, by moving the pods of one underused node after another in the sandbox. */
final class Planner {
    private final Parts parts;
    private final Picture picture;
    private final Budgets budgets;
    private final DrainRules rules;
    private final Unremovable unremovable;
    private final Placer placer;
    private final Candidates candidates;
    private Map<String, Unneeded> unneeded = new LinkedHashMap<>();

    /** The nodes at the first move of this pass. Listing them anew after each removal would cost too much. */
    private List<NodeInfo> destinations = List.of();

    /**
     * A node that could go.
     *
     * @param risky whether a budget keeps its pods from being evicted all at once
     * @param cause the note that first said so
     */
    record Unneeded(Node node, Group group, long since, boolean empty, boolean risky, long cause) {}

    Planner(
            Parts parts,
            Picture picture,
            Budgets budgets,
            DrainRules rules,
            Unremovable unremovable,
            Candidates candidates) {
        this.parts = parts;
        this.picture = picture;
        this.budgets = budgets;
        this.rules = rules;
        this.unremovable = unremovable;
        this.placer = new Placer(parts.sandbox());
        this.candidates = candidates;
    }

    Map<String, Unneeded> unneeded() {
        return unneeded;
    }

    /** Leaves its moves in the sandbox. Barred are the indexes of the nodes that neither go nor take pods. */
    void plan(BitSet barred) {
        Map<String, Unneeded> found = new LinkedHashMap<>();
        destinations = List.of();
        placer.beginPass();
        long limit = limit();
        candidates.offer(unneeded.keySet(), unremovable, candidate -> {
            NodeInfo info = picture.node(candidate.name());
            if (found.size() < limit && info != null && !barred.get(info.index())) {
                tryWithout(info, candidate.group(), barred, found);
            }
            return found.size() < limit;
        });
        budgets.reset();
        if (!found.keySet().equals(unneeded.keySet())) {
            parts.agenda().changed();
        }
        unneeded = found;
    }

    /** Upstream tries no more nodes than it could delete before they are due, and lets that list grow by steps. */
    private long limit() {
        long parallelism = parts.options().draining.parallelism();
        long passes = Math.max(
                1, Math.min(Integer.MAX_VALUE, parts.options().delays.unneeded() / parts.options().scanInterval));
        return Math.min(unneeded.size() + 2 * parallelism, parallelism * (passes + 1));
    }

    private void tryWithout(NodeInfo info, Group group, BitSet barred, Map<String, Unneeded> found) {
        Node node = info.node();
        List<Pod> pods = rules.toMove(info);
        DrainRules.Obstacle obstacle = rules.obstacleOn(info);
        obstacle = obstacle != null ? obstacle : vacate(info, pods, barred);
        if (obstacle == null) {
            found.put(node.name(), record(node, group, pods));
        } else {
            unremovable.add(node.name(), obstacle);
        }
    }

    /** Moves the pods and takes the node out of the sandbox; or else changes nothing, and says why. */
    private DrainRules.@Nullable Obstacle vacate(NodeInfo info, List<Pod> pods, BitSet barred) {
        Sandbox sandbox = parts.sandbox();
        if (destinations.isEmpty() && !pods.isEmpty()) {
            destinations = sandbox.cluster().nodes();
        }
        int mark = sandbox.mark();
        pods.forEach(pod -> sandbox.removePod(pod.key()));
        if (pods.stream().anyMatch(pod -> !pod.spec().spreadConstraints().isEmpty())) {
            // While it is drained the node is still a domain, except for constraints that honour taints.
            sandbox.putNode(info.node().withTaint(NodeTaints.TO_BE_DELETED));
        }
        for (Pod pod : pods) {
            if (placer.place(pod, destinations, other -> other.index() != info.index() && !barred.get(other.index()))
                    == null) {
                sandbox.undo(mark);
                return DrainRules.Obstacle.of(pod, "fits no other node");
            }
        }
        sandbox.removeNode(info.name());
        return null;
    }

    private Unneeded record(Node node, Group group, List<Pod> pods) {
        boolean risky = !budgets.use(pods);
        Unneeded known = unneeded.get(node.name());
        if (known != null) {
            return new Unneeded(node, group, known.since(), pods.isEmpty(), risky, known.cause());
        }
        long before = parts.context().cause();
        String why = pods.isEmpty() ? "no pod needs it" : "it is underused, and its pods fit other nodes";
        picture.blame(node.name());
        parts.context().note(node.key(), () -> "is unneeded: " + why);
        long cause = parts.context().cause();
        parts.context().setCause(before);
        return new Unneeded(node, group, parts.now(), pods.isEmpty(), risky, cause);
    }
}

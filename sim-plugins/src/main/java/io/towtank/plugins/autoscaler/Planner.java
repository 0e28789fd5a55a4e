package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Sandbox;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the unneeded nodes, by moving the pods of one underused node after another in the sandbox. */
final class Planner {
    private static final String DISABLED = Pods.PREFIX + "scale-down-disabled";

    private final Parts parts;
    private final Picture picture;
    private final Budgets budgets;
    private final DrainRules rules;
    private final Unremovable unremovable;
    private final Placer placer;
    private final Options.Candidacy options;
    private Map<String, Unneeded> unneeded = new LinkedHashMap<>();

    /**
     * A node that could go.
     *
     * @param risky whether a budget keeps its pods from being evicted all at once
     * @param cause the note that first said so
     */
    record Unneeded(Node node, Group group, long since, boolean empty, boolean risky, long cause) {}

    private record Candidate(NodeInfo info, Group group, boolean empty) {}

    Planner(Parts parts, Picture picture, Budgets budgets, DrainRules rules, Unremovable unremovable) {
        this.parts = parts;
        this.picture = picture;
        this.budgets = budgets;
        this.rules = rules;
        this.unremovable = unremovable;
        this.placer = new Placer(parts.sandbox());
        this.options = parts.options().candidacy;
    }

    Map<String, Unneeded> unneeded() {
        return unneeded;
    }

    /** Brings the groups' lists of underused nodes up to date, before anything is tried out in the sandbox. */
    void measure(Collection<String> touched) {
        for (String name : touched) {
            NodeInfo info = picture.node(name);
            Group group = info == null ? null : picture.groupOf(info.node());
            if (info != null && group != null) {
                if (isUnderused(info)) {
                    group.underused.add(name);
                } else {
                    group.underused.remove(name);
                }
            }
        }
    }

    private boolean isUnderused(NodeInfo info) {
        return Utilization.of(info, options, parts.now()).isLow(options);
    }

    /** Leaves its moves in the sandbox. Barred are the indexes of the nodes that neither go nor take pods. */
    void plan(BitSet barred) {
        List<Candidate> candidates = candidates(barred);
        Map<String, Unneeded> found = new LinkedHashMap<>();
        List<NodeInfo> nodes =
                candidates.isEmpty() ? List.of() : parts.sandbox().cluster().nodes();
        placer.beginPass();
        long limit = limit();
        for (int i = 0; i < candidates.size() && found.size() < limit; i++) {
            NodeInfo info = candidates.get(i).info();
            Node node = info.node();
            List<Pod> pods = rules.toMove(info);
            DrainRules.Obstacle obstacle = rules.obstacleOn(info);
            obstacle = obstacle != null ? obstacle : vacate(info, pods, nodes, barred);
            if (obstacle == null) {
                found.put(node.name(), record(node, candidates.get(i).group(), pods));
            } else {
                unremovable.add(node.name(), obstacle);
            }
        }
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

    /** Empty nodes first; of each sort, those of the last pass in their order, and then the others by chance. */
    private List<Candidate> candidates(BitSet barred) {
        List<String> fresh = new ArrayList<>();
        for (Group group : picture.groups()) {
            if (!group.underused.isEmpty() && mayShrink(group)) {
                for (String name : group.underused) {
                    if (!unremovable.has(name)) {
                        fresh.add(name);
                    }
                }
            }
        }
        if (fresh.isEmpty()) {
            return List.of();
        }
        parts.context().random().shuffle(fresh);
        Set<String> names = new LinkedHashSet<>(unneeded.keySet());
        names.retainAll(new LinkedHashSet<>(fresh));
        names.addAll(fresh);
        List<Candidate> candidates = new ArrayList<>();
        for (String name : names) {
            NodeInfo info = picture.node(name);
            Group group = info == null ? null : picture.groupOf(info.node());
            if (info != null && group != null && !barred.get(info.index()) && isEligible(info)) {
                candidates.add(new Candidate(info, group, rules.toMove(info).isEmpty()));
            }
        }
        candidates.sort((a, b) -> Boolean.compare(b.empty(), a.empty()));
        return candidates;
    }

    private boolean mayShrink(Group group) {
        return group.target() > group.spec.minSize()
                && (!parts.options().delays.local() || parts.agenda().reached(group.calmFrom));
    }

    /** Pods that were booked on it in this pass count towards its utilization. */
    private boolean isEligible(NodeInfo info) {
        Node node = info.node();
        return !node.hasTaint(NodeTaints.TO_BE_DELETED)
                && !"true".equals(node.meta().annotations().get(DISABLED))
                && (options.unreadyToo() || !picture.notReady.containsKey(node.name()))
                && isUnderused(info);
    }

    /** Moves the pods and takes the node out of the sandbox; or else changes nothing, and says why. */
    private DrainRules.@Nullable Obstacle vacate(NodeInfo info, List<Pod> pods, List<NodeInfo> nodes, BitSet barred) {
        Sandbox sandbox = parts.sandbox();
        int mark = sandbox.mark();
        pods.forEach(pod -> sandbox.removePod(pod.key()));
        if (pods.stream().anyMatch(pod -> !pod.spec().spreadConstraints().isEmpty())) {
            // While it is drained the node is still a domain, except for constraints that honour taints.
            sandbox.putNode(info.node().withTaint(NodeTaints.TO_BE_DELETED));
        }
        for (Pod pod : pods) {
            if (placer.place(pod, nodes, other -> other.index() != info.index() && !barred.get(other.index()))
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
        parts.context().note(node.key(), () -> "is unneeded: " + why);
        long cause = parts.context().cause();
        parts.context().setCause(before);
        return new Unneeded(node, group, parts.now(), pods.isEmpty(), risky, cause);
    }
}

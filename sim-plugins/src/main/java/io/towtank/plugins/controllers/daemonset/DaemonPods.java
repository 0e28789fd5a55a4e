package io.towtank.plugins.controllers.daemonset;

import io.towtank.core.api.View;
import io.towtank.core.engine.Rng;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.NodePods;
import io.towtank.plugins.controllers.workload.Dependents;
import io.towtank.plugins.controllers.workload.Revision;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A DaemonSet's pods by node. A sync evaluates only the nodes that have changed since the last, and keeps totals. */
final class DaemonPods extends Dependents<Pod> {
    private final Rng random;
    private final Map<String, NodeDaemonPods> entries = new LinkedHashMap<>();
    private final Queue<NodeDaemonPods> changed = new ArrayDeque<>();
    private final NavigableSet<NodeDaemonPods> timed = new TreeSet<>(
            Comparator.<NodeDaemonPods>comparingLong(entry -> entry.recheckAt).thenComparing(entry -> entry.node));
    private final Map<NodeState, Integer> totals = new EnumMap<>(NodeState.class);
    private final Map<NodeState, RandomNodeSet> pools = new EnumMap<>(NodeState.class);
    private final Map<String, Integer> podsByHash = new HashMap<>();
    private @Nullable DaemonSpec spec;

    DaemonPods(Rng random) {
        this.random = random;
    }

    @Override
    protected void count(Pod pod, int sign) {
        Counts.add(podsByHash, Revision.hashLabelOf(pod), sign);
        String node = NodePods.nodeOf(pod);
        if (node.isEmpty() || (pod.isFinished() && pod.isTerminating())) {
            return;
        }
        NodeDaemonPods entry = touch(node);
        if (sign > 0) {
            entry.pods.add(pod);
        } else {
            entry.pods.removeIf(each -> each.key().equals(pod.key()));
        }
    }

    @Override
    protected void recount(Pod before, Pod after) {
        if (!before.isBound()
                || after.isFinished()
                || before.isFinished()
                || !before.nodeName().equals(after.nodeName())
                || !before.labels().equals(after.labels())) {
            super.recount(before, after);
            return;
        }
        List<Pod> pods = touch(after.nodeName()).pods;
        for (int i = 0; i < pods.size(); i++) {
            if (pods.get(i).key().equals(after.key())) {
                pods.set(i, after);
            }
        }
    }

    /**
     * Takes note of a node's new labels or taints, and tells whether a pod must come or go because of them, or may no
     * longer be misscheduled. As upstream, this looks only at the pods that are bound to the node.
     */
    boolean nodeChanged(Unstructured set, String name, @Nullable Node node) {
        if (spec == null) {
            return false;
        }
        boolean scheduled = touch(name).pods.stream().anyMatch(Pod::isBound);
        if (node == null) {
            return false;
        }
        return scheduled
                ? spec.fit(node) == DaemonSpec.Fit.NONE || set.status().integer("numberMisscheduled", 0) > 0
                : spec.fit(node) == DaemonSpec.Fit.RUN;
    }

    /** Updates the states of the nodes that have changed. */
    DaemonSpec evaluate(Sync sync, Revision revision, View<Node> nodes) {
        DaemonSpec wanted = spec;
        if (wanted == null
                || wanted.generation != sync.owner().meta().generation()
                || !wanted.revision.name().equals(revision.name())) {
            wanted = new DaemonSpec(sync.owner(), revision);
            spec = wanted;
            entries.values().forEach(NodeDaemonPods::forgetFailures);
            entries.values().forEach(this::touch);
            nodes.list().forEach(node -> touch(node.name()));
        }
        while (!timed.isEmpty() && timed.first().recheckAt <= sync.now()) {
            touch(timed.pollFirst());
        }
        while (!changed.isEmpty()) {
            NodeDaemonPods entry = changed.element();
            Node node = nodes.get(Kind.NODE.key(entry.node));
            addToTotals(entry, -1);
            entry.evaluate(wanted, node, sync.now());
            addToTotals(entry, 1);
            if (node == null && entry.pods.isEmpty()) {
                entries.remove(entry.node);
            }
            changed.remove().isChanged = false;
        }
        sync.againAt(timed.isEmpty() ? Times.NEVER : timed.first().recheckAt);
        return wanted;
    }

    int total(NodeState state) {
        return totals.getOrDefault(state, 0);
    }

    /** Returns a random sample of the nodes that are in that state. */
    List<NodeDaemonPods> take(NodeState state, int most) {
        return pool(state).draw(most, random);
    }

    boolean hasPodsOf(Revision revision) {
        return revision.marks().stream().anyMatch(podsByHash::containsKey);
    }

    private NodeDaemonPods touch(String node) {
        return touch(entries.computeIfAbsent(node, NodeDaemonPods::new));
    }

    private NodeDaemonPods touch(NodeDaemonPods entry) {
        if (!entry.isChanged) {
            entry.isChanged = true;
            changed.add(entry);
        }
        return entry;
    }

    private RandomNodeSet pool(NodeState state) {
        return pools.computeIfAbsent(state, unused -> new RandomNodeSet());
    }

    private void addToTotals(NodeDaemonPods entry, int sign) {
        for (NodeState state : entry.states) {
            totals.merge(state, sign, Integer::sum);
            if (state.isListed() && sign > 0) {
                pool(state).add(entry);
            } else if (state.isListed()) {
                pool(state).remove(entry);
            }
        }
        if (sign < 0) {
            timed.remove(entry);
        } else if (entry.recheckAt != Long.MAX_VALUE) {
            timed.add(entry);
        }
    }
}

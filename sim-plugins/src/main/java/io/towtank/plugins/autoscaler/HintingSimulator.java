package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.NodeSet;
import io.towtank.core.scheduler.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Schedules pods in the sandbox. It tries the node chosen in the last pass, then all nodes round-robin. */
final class HintingSimulator {
    /** After this many nodes have refused a pod, the others are sifted all at once. */
    private static final int MISSES_BEFORE_SIFTING = 8;

    private final Sandbox sandbox;
    private final Map<Key<Pod>, Hint> hints = new HashMap<>();
    private long pass;
    private int hintsOfPass;
    private int nextPosition;

    /** The node that was chosen for a pod in one pass, and the one of the pass before that. */
    private static final class Hint {
        long pass;

        @Nullable
        NodeInfo node;

        @Nullable
        NodeInfo before;
    }

    HintingSimulator(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    void beginPass() {
        if (hints.size() > 2 * hintsOfPass) {
            hints.values().removeIf(hint -> hint.pass < pass);
        }
        hintsOfPass = 0;
        pass++;
    }

    /** Returns the chosen node, or null if none fits. Nodes that have left the sandbox are skipped. */
    @Nullable
    NodeInfo schedule(Pod pod, List<NodeInfo> nodes, Predicate<NodeInfo> allowed) {
        Hint hint = hints.get(pod.key());
        if (hint != null && hint.pass < pass) {
            hint.before = hint.pass == pass - 1 ? hint.node : null;
            hint.node = null;
            hint.pass = pass;
            hintsOfPass++;
        }
        NodeInfo chosen = hint == null ? null : hint.before;
        if (chosen != null && chosen.index() < 0) {
            // The node may have left the sandbox and come back.
            chosen = sandbox.cluster().node(chosen.name());
        }
        if (chosen == null || !fits(chosen, pod, allowed)) {
            chosen = search(pod, nodes, allowed);
        }
        if (chosen != null) {
            sandbox.movePod(pod, chosen);
            if (hint == null) {
                hint = new Hint();
                hint.pass = pass;
                hints.put(pod.key(), hint);
                hintsOfPass++;
            }
            hint.node = chosen;
        }
        return chosen;
    }

    private @Nullable NodeInfo search(Pod pod, List<NodeInfo> nodes, Predicate<NodeInfo> allowed) {
        int size = nodes.size();
        NodeSet candidates = null;
        int position = size == 0 ? 0 : nextPosition % size;
        for (int i = 0; i < size; i++, position = position + 1 == size ? 0 : position + 1) {
            if (i == MISSES_BEFORE_SIFTING) {
                candidates = sandbox.candidatesFor(pod);
                if (candidates.size() == 0) {
                    return null;
                }
            }
            NodeInfo node = nodes.get(position);
            if ((candidates == null || candidates.contains(node.index())) && fits(node, pod, allowed)) {
                nextPosition = position + 1;
                return node;
            }
        }
        return null;
    }

    private boolean fits(NodeInfo node, Pod pod, Predicate<NodeInfo> allowed) {
        return node.index() >= 0
                && allowed.test(node)
                && sandbox.fits(pod, node)
                && !node.node().isUnschedulable();
    }
}

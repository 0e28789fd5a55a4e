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
    private Map<Key<Pod>, String> oldHints = new HashMap<>();
    private Map<Key<Pod>, String> hints = new HashMap<>();
    private int nextPosition;

    HintingSimulator(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    void beginPass() {
        oldHints = hints;
        hints = new HashMap<>();
    }

    /** Returns the chosen node, or null if none fits. Nodes that have left the sandbox are skipped. */
    @Nullable
    NodeInfo schedule(Pod pod, List<NodeInfo> nodes, Predicate<NodeInfo> allowed) {
        String hint = oldHints.get(pod.key());
        NodeInfo chosen = hint == null ? null : sandbox.cluster().node(hint);
        if (chosen == null || !fits(chosen, pod, allowed)) {
            chosen = search(pod, nodes, allowed);
        }
        if (chosen != null) {
            sandbox.putPod(pod, chosen.name());
            hints.put(pod.key(), chosen.name());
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

package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Books room in the sandbox: where the pod went in the last pass, or else on the next node in turn that it fits. */
final class Placer {
    private final Sandbox sandbox;
    private Map<Key<Pod>, String> lastPass = new HashMap<>();
    private Map<Key<Pod>, String> thisPass = new HashMap<>();
    private int next;

    Placer(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    void beginPass() {
        lastPass = thisPass;
        thisPass = new HashMap<>();
    }

    /** The node that took the pod, if any. The list may hold nodes that have left the sandbox since it was made. */
    @Nullable
    NodeInfo place(Pod pod, List<NodeInfo> nodes, Predicate<NodeInfo> allowed) {
        String hint = lastPass.get(pod.key());
        NodeInfo chosen = hint == null ? null : sandbox.cluster().node(hint);
        if (chosen == null || !takes(chosen, pod, allowed)) {
            chosen = search(pod, nodes, allowed);
        }
        if (chosen != null) {
            sandbox.putPod(pod, chosen.name());
            thisPass.put(pod.key(), chosen.name());
        }
        return chosen;
    }

    private @Nullable NodeInfo search(Pod pod, List<NodeInfo> nodes, Predicate<NodeInfo> allowed) {
        int size = nodes.size();
        for (int i = 0; i < size; i++) {
            int position = (next + i) % size;
            NodeInfo node = nodes.get(position);
            if (takes(node, pod, allowed)) {
                next = position + 1;
                return node;
            }
        }
        return null;
    }

    private boolean takes(NodeInfo node, Pod pod, Predicate<NodeInfo> allowed) {
        return node.index() >= 0
                && allowed.test(node)
                && sandbox.fits(pod, node)
                && !node.node().isUnschedulable();
    }
}

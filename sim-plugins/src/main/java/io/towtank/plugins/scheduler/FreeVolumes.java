package io.towtank.plugins.scheduler;

import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SelectorIndex;
import io.towtank.core.model.Unstructured;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The available PersistentVolumes, by the nodes that can reach them. */
final class FreeVolumes {
    /** Longer lists are not kept, since many nodes share the volumes in them. */
    private static final int MAX_KEPT_PER_NODE = 64;

    private final Map<String, Volume> byName = new HashMap<>();

    // These are indexed by their node affinity, so that a node's local volumes are found without trying all.
    private final SelectorIndex<Volume> byAffinity = new SelectorIndex<>();
    private @Nullable Reachable[] byNode = {};

    /** The indexes at which a list has been kept for a node with each label. */
    private final Map<List<String>, BitSet> nodesByLabel = new HashMap<>();

    static final class Volume {
        final Unstructured object;
        final String name;
        final Quantity capacity;

        /** Whether it suits the claims of the kind that it was last compared with. */
        boolean suits;

        long comparedWith;

        /** Whether this version has ceased to be available. */
        boolean isGone;

        private Volume(Unstructured object) {
            this.object = object;
            name = object.name();
            capacity = VolumeMatcher.capacityOf(object);
        }
    }

    private record Reachable(long nodeVersion, List<Volume> volumes) {}

    void changed(@Nullable Unstructured before, @Nullable Unstructured after) {
        Volume old = before == null ? null : byName.remove(before.name());
        if (old != null) {
            old.isGone = true;
            byAffinity.remove(old);
        }
        if (after != null
                && !after.spec().has("claimRef")
                && Volumes.phase(after).equals("Available")) {
            Volume volume = new Volume(after);
            NodeSelector reach = Storage.reachOf(after);
            byName.put(after.name(), volume);
            Selector selector = reach != null && reach.terms().size() == 1
                    ? Selector.of(reach.terms().get(0).labels())
                    : Selector.EVERYTHING;
            byAffinity.put(volume, selector);
            forgetNodesOf(selector);
        }
    }

    private void forgetNodesOf(Selector selector) {
        for (Requirement requirement : selector.requirements()) {
            if (requirement.operator() == Requirement.Operator.IN) {
                for (String value : requirement.values()) {
                    nodesByLabel.getOrDefault(List.of(requirement.key(), value), new BitSet()).stream()
                            .forEach(index -> byNode[index] = null);
                }
                return;
            }
        }
        Arrays.fill(byNode, null);
    }

    /** Some of them may be {@linkplain Volume#isGone gone}. */
    List<Volume> reachableFrom(NodeInfo node) {
        if (byName.isEmpty()) {
            return List.of();
        }
        if (node.index() >= byNode.length) {
            byNode = Arrays.copyOf(byNode, 2 * node.index() + 1);
        }
        Reachable known = byNode[node.index()];
        if (known != null && known.nodeVersion() == node.nodeVersion()) {
            return known.volumes();
        }
        List<Volume> volumes = new ArrayList<>(byAffinity.matching(node.labels()));
        volumes.removeIf(volume -> !Storage.reaches(volume.object, node.node()));
        if (volumes.size() <= MAX_KEPT_PER_NODE) {
            byNode[node.index()] = new Reachable(node.nodeVersion(), volumes);
            node.labels()
                    .forEach((key, value) -> nodesByLabel
                            .computeIfAbsent(List.of(key, value), unseen -> new BitSet())
                            .set(node.index()));
        }
        return volumes;
    }
}

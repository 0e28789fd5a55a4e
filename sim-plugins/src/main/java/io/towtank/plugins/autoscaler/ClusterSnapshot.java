package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.plugins.autoscaler.ResourceLimiter.Capacity;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The autoscaler's view of the nodes and bound pods. Each change updates the sandbox and a few indexes, so that a pass
 * need not visit every node. A change that could alter a decision schedules a pass.
 */
final class ClusterSnapshot {
    /** The scheduler's filters read these kinds, besides nodes and pods. */
    private static final List<Kind<?>> FILTER_INPUTS = List.of(
            Kind.PERSISTENT_VOLUME_CLAIM,
            Kind.PERSISTENT_VOLUME,
            Kind.STORAGE_CLASS,
            Kind.CSI_NODE,
            Kind.NAMESPACE,
            Kind.DEVICE_CLASS);

    final Map<String, Node> notReady = new LinkedHashMap<>();
    final Map<String, Node> softTainted = new LinkedHashMap<>();

    private final AutoscalingContext context;
    private final Map<String, NodeGroupState> groups = new LinkedHashMap<>();
    private final Map<Key<Pod>, Pod> terminating = new LinkedHashMap<>();
    private final Map<String, Long> lastChangeByNode = new HashMap<>();
    private Set<String> changedNodes = new LinkedHashSet<>();
    private int nodeCount;
    private int readyCount;
    private Capacity ungroupedCapacity = Capacity.NONE;

    ClusterSnapshot(AutoscalingContext context) {
        this.context = context;
        for (NodeGroup spec : context.cloud.groups()) {
            for (String zone : spec.isZonal() ? spec.zones() : List.of("")) {
                NodeGroupState group = new NodeGroupState(spec, zone, context.cloud);
                groups.put(group.name(), group);
            }
        }
    }

    void watch() {
        context.actor.view(Kind.NODE).onChange(this::nodeChanged);
        context.actor.view(Kind.POD).onChange((before, after) -> {
            if (before != null) {
                context.drainRules.forget(before.key());
            }
            podChanged(ifInSnapshot(before), ifInSnapshot(after));
        });
        context.devices.watch(this::markChanged);
        for (Kind<?> kind : FILTER_INPUTS) {
            context.actor.view(kind).onChange((before, after) -> context.clusterChanged());
        }
    }

    Collection<NodeGroupState> groups() {
        return groups.values();
    }

    @Nullable
    NodeGroupState groupOf(Node node) {
        String name = NodeGroup.nameOf(node);
        NodeGroupState whole = groups.get(name);
        return whole != null || name == null
                ? whole
                : groups.get(NodeGroupState.nameOf(name, Objects.requireNonNullElse(NodeGroup.zoneOf(node), "")));
    }

    @Nullable
    NodeInfo node(String name) {
        return context.sandbox.cluster().node(name);
    }

    int nodeCount() {
        return nodeCount;
    }

    /** How many nodes are Ready and not cordoned. */
    int readyCount() {
        return readyCount;
    }

    /** The capacity of the Ready, uncordoned nodes that belong to no group. */
    Capacity ungroupedCapacity() {
        return ungroupedCapacity;
    }

    /** The names of the nodes whose utilization may have changed since the last call. */
    Set<String> takeChangedNodes() {
        terminating.values().removeIf(pod -> {
            boolean longTerminating = context.hasReached(Pods.longTerminatingAt(pod));
            if (longTerminating) {
                context.actor.because(pod.meta().version(), () -> markChanged(pod.nodeName()));
            }
            return longTerminating;
        });
        Set<String> names = changedNodes;
        changedNodes = new LinkedHashSet<>();
        return names;
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        NodeGroupState oldGroup = before == null ? null : groupOf(before);
        NodeGroupState group = after == null ? null : groupOf(after);
        if (before != null) {
            addToTotals(before, -1);
            notReady.remove(before.name());
            softTainted.remove(before.name());
            if (oldGroup != null && !oldGroup.equals(group)) {
                oldGroup.nodes.remove(before.name());
            }
        }
        if (after != null) {
            addToTotals(after, 1);
            context.sandbox.putNode(after);
            if (!context.options.taints.isReady(after)) {
                notReady.put(after.name(), after);
            }
            if (group != null) {
                group.nodes.put(after.name(), after);
                if (after.hasTaint(TaintConfig.DELETION_CANDIDATE)) {
                    softTainted.put(after.name(), after);
                }
            }
            markChanged(after.name());
        } else if (before != null) {
            context.sandbox.removeNode(before.name());
            markChanged(before.name());
        }
    }

    private void addToTotals(Node node, int sign) {
        nodeCount += sign;
        if (!node.isUnschedulable() && context.options.taints.isReady(node)) {
            readyCount += sign;
            if (groupOf(node) == null) {
                ungroupedCapacity = ungroupedCapacity.plus(Capacity.of(node), sign);
            }
        }
    }

    private @Nullable Pod ifInSnapshot(@Nullable Pod pod) {
        boolean counted = pod != null
                && pod.isBound()
                && !pod.isFinished()
                && pod.spec().priority() >= context.options.expendablePriorityCutoff;
        return counted ? pod : null;
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (after != null) {
            context.sandbox.putPod(after, after.nodeName());
            if (before == null || !Pods.equalsIgnoringStatus(before, after)) {
                if (after.isTerminating()) {
                    terminating.put(after.key(), after);
                }
                markChanged(after.nodeName());
            }
        } else if (before != null) {
            context.sandbox.removePod(before.key());
            terminating.remove(before.key());
            markChanged(before.nodeName());
        }
    }

    /** Writes a journal note on the node, caused by the node's last change, and returns the note as a cause. */
    long note(String node, String text) {
        long previous = context.actor.cause();
        context.actor.setCause(lastChangeByNode.getOrDefault(node, 0L));
        context.actor.note(Kind.NODE.key(node), () -> text);
        long note = context.actor.cause();
        context.actor.setCause(previous);
        return note;
    }

    private void markChanged(String node) {
        if (node(node) == null) {
            lastChangeByNode.remove(node);
        } else {
            lastChangeByNode.put(node, context.actor.cause());
        }
        changedNodes.add(node);
        context.clusterChanged();
    }
}

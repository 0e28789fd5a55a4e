package io.towtank.plugins.autoscaler;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The nodes and bound pods as the autoscaler has seen them. It keeps the sandbox and a few short lists up as they
 * change, so that a pass need not look at every node, and wakes the loop for each change that matters.
 */
final class Picture {
    /** What the filters read beside nodes and pods. */
    private static final List<Kind<?>> FILTER_INPUTS = List.of(
            Kind.PERSISTENT_VOLUME_CLAIM, Kind.PERSISTENT_VOLUME, Kind.STORAGE_CLASS, Kind.CSI_NODE, Kind.NAMESPACE);

    final Map<String, Node> notReady = new LinkedHashMap<>();
    final Map<String, Node> softTainted = new LinkedHashMap<>();

    private final Parts parts;
    private final Map<String, Group> groups = new LinkedHashMap<>();
    private final Map<Key<Pod>, Pod> terminating = new LinkedHashMap<>();
    private final Map<String, Long> touchedBy = new HashMap<>();
    private Set<String> touched = new LinkedHashSet<>();
    private int nodeCount;
    private int usableCount;
    private Totals.Size ungrouped = Totals.Size.NONE;

    Picture(Parts parts) {
        this.parts = parts;
        parts.cloud().groups().forEach(spec -> groups.put(spec.name(), new Group(spec, parts.cloud())));
    }

    void watch() {
        parts.context().view(Kind.NODE).onChange(this::nodeChanged);
        parts.context().view(Kind.POD).onChange((before, after) -> podChanged(ifCounted(before), ifCounted(after)));
        FILTER_INPUTS.forEach(this::wakeFor);
    }

    private <T extends ApiObject> void wakeFor(Kind<T> kind) {
        parts.context().view(kind).onChange((before, after) -> parts.agenda().changed());
    }

    Collection<Group> groups() {
        return groups.values();
    }

    @Nullable
    Group groupOf(Node node) {
        return groups.get(NodeGroup.nameOf(node));
    }

    @Nullable
    NodeInfo node(String name) {
        return parts.sandbox().cluster().node(name);
    }

    int nodeCount() {
        return nodeCount;
    }

    /** How many nodes are Ready and not cordoned. */
    int usableCount() {
        return usableCount;
    }

    /** The capacity of those of them that belong to no group. */
    Totals.Size ungrouped() {
        return ungrouped;
    }

    /** The names of the nodes whose utilization may have changed since the last call. */
    Set<String> takeTouched() {
        terminating.values().removeIf(pod -> {
            boolean overdue = parts.agenda().reached(Pods.overdueAt(pod));
            if (overdue) {
                long cause = parts.context().cause();
                parts.context().setCause(pod.meta().version());
                touch(pod.nodeName());
                parts.context().setCause(cause);
            }
            return overdue;
        });
        Set<String> names = touched;
        touched = new LinkedHashSet<>();
        return names;
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        Group left = before == null ? null : groupOf(before);
        Group group = after == null ? null : groupOf(after);
        if (before != null) {
            count(before, -1);
            notReady.remove(before.name());
            softTainted.remove(before.name());
            if (left != null && !left.equals(group)) {
                left.nodes.remove(before.name());
            }
        }
        if (after != null) {
            count(after, 1);
            parts.sandbox().putNode(after);
            if (!parts.options().taints.isReady(after)) {
                notReady.put(after.name(), after);
            }
            if (group != null) {
                group.nodes.put(after.name(), after);
                if (after.hasTaint(NodeTaints.CANDIDATE)) {
                    softTainted.put(after.name(), after);
                }
            }
            touch(after.name());
        } else if (before != null) {
            parts.sandbox().removeNode(before.name());
            touch(before.name());
        }
    }

    private void count(Node node, int sign) {
        nodeCount += sign;
        if (!node.isUnschedulable() && parts.options().taints.isReady(node)) {
            usableCount += sign;
            if (groupOf(node) == null) {
                ungrouped = ungrouped.plus(Totals.Size.of(node), sign);
            }
        }
    }

    private @Nullable Pod ifCounted(@Nullable Pod pod) {
        boolean counted = pod != null
                && pod.isBound()
                && !pod.isFinished()
                && pod.spec().priority() >= parts.options().expendableBelow;
        return counted ? pod : null;
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (after != null) {
            parts.sandbox().putPod(after, after.nodeName());
            if (before == null || !Pods.isSameButForStatus(before, after)) {
                if (after.isTerminating()) {
                    terminating.put(after.key(), after);
                }
                touch(after.nodeName());
            }
        } else if (before != null) {
            parts.sandbox().removePod(before.key());
            terminating.remove(before.key());
            touch(before.nodeName());
        }
    }

    /** Makes the last change on that node the cause of what follows, rather than whatever woke the pass. */
    void blame(String node) {
        parts.context().setCause(touchedBy.getOrDefault(node, 0L));
    }

    private void touch(String node) {
        if (node(node) == null) {
            touchedBy.remove(node);
        } else {
            touchedBy.put(node, parts.context().cause());
        }
        touched.add(node);
        parts.agenda().changed();
    }
}

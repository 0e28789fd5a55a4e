package io.towtank.core.cloud;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.kubelet.Cloud;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.LocalSlices;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Node;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A service that stands for the drivers of Dynamic Resource Allocation. It publishes the ResourceSlices of a group's
 * node when that registers, and removes them when it goes.
 */
public final class DeviceDrivers {
    private final ApiServer server;
    private final Cloud cloud;
    /** For each group of which at least half the nodes came with slices, those of one such node. */
    private final Map<String, List<Fields>> observed = new HashMap<>();
    /** The nodes of time 0 that have slices, or whose group declares none. They stay as the input shows them. */
    private final Set<String> asGiven = new HashSet<>();

    private final Map<String, List<Key<Unstructured>>> published = new HashMap<>();

    public DeviceDrivers(ApiServer server, Cloud cloud) {
        this.server = server;
        this.cloud = cloud;
        Map<String, List<Fields>> byNode = new HashMap<>();
        for (Unstructured slice : server.list(Kind.RESOURCE_SLICE)) {
            byNode.computeIfAbsent(slice.spec().string("nodeName", ""), first -> new ArrayList<>())
                    .add(slice.spec());
        }
        if (!byNode.isEmpty()) {
            observe(byNode);
        }
    }

    private void observe(Map<String, List<Fields>> byNode) {
        Map<String, Integer> lead = new HashMap<>();
        for (Node node : server.list(Kind.NODE)) {
            String group = Objects.requireNonNullElse(NodeGroup.nameOf(node), "");
            List<Fields> specs = byNode.get(node.name());
            lead.merge(group, specs == null ? -1 : 1, Integer::sum);
            if (specs != null) {
                observed.putIfAbsent(group, specs);
            }
            if (specs != null || declaredBy(group).isEmpty()) {
                asGiven.add(node.name());
            }
        }
        observed.keySet().removeIf(group -> lead.getOrDefault(group, 0) < 0);
    }

    private List<Fields> declaredBy(String name) {
        for (NodeGroup group : cloud.groups()) {
            if (group.name().equals(name)) {
                return group.deviceSlices();
            }
        }
        return List.of();
    }

    /** The specs after which a new node of the group gets its slices. */
    public List<Fields> slicesOf(String group) {
        List<Fields> declared = declaredBy(group);
        return declared.isEmpty() ? observed.getOrDefault(group, List.of()) : declared;
    }

    /** Whether some group declares devices, even if it has no node yet. */
    public boolean areDeclared() {
        return cloud.groups().stream().anyMatch(group -> !group.deviceSlices().isEmpty());
    }

    public void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (before == null && after != null && !asGiven.remove(after.name())) {
            publish(after);
        } else if (before != null && after == null) {
            for (Key<Unstructured> slice :
                    Objects.requireNonNullElse(published.remove(before.name()), List.<Key<Unstructured>>of())) {
                if (server.get(slice) != null) {
                    server.delete(slice, Deletion.DEFAULT);
                }
            }
        }
    }

    private void publish(Node node) {
        String group = NodeGroup.nameOf(node);
        if (group == null) {
            return;
        }
        // The nodes of a Karpenter pool differ in type, so only a machine that a group has made is like its siblings.
        for (Fields spec : node.labels().has(NodeGroup.LABEL) ? slicesOf(group) : declaredBy(group)) {
            Meta meta = Meta.named("", "").withGenerateName(node.name() + "-devices-");
            Unstructured slice = server.create(Unstructured.of(
                    Kind.RESOURCE_SLICE, meta, Fields.of("spec", LocalSlices.movedTo(node.name(), spec))));
            published.computeIfAbsent(node.name(), first -> new ArrayList<>()).add(slice.key());
        }
    }
}

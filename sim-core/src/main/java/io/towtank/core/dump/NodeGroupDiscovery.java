package io.towtank.core.dump;

import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Gpus;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Taint;
import io.towtank.core.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Recognizes the node groups of a dump by the labels that the clouds put on their nodes. */
public final class NodeGroupDiscovery {
    private static final List<String> TRANSIENT_TAINTS = List.of(
            "node.kubernetes.io/",
            "node.cloudprovider.kubernetes.io/",
            "karpenter.sh/",
            "ToBeDeletedByClusterAutoscaler",
            "DeletionCandidateOfClusterAutoscaler");

    private static final int GROUPS_NAMED = 5;

    private NodeGroupDiscovery() {}

    /** The declared groups and then the recognized ones. One that is both takes from its nodes what it leaves out. */
    public static List<NodeGroup> with(List<NodeGroup> declared, List<Node> nodes, Reporter reporter) {
        Map<String, List<Node>> found = new TreeMap<>();
        for (Node node : nodes) {
            String name = node.labels().has(NodeGroup.LABEL) ? null : NodeGroup.nameOf(node);
            if (name != null) {
                found.computeIfAbsent(name, same -> new ArrayList<>()).add(node);
            }
        }
        if (found.isEmpty()) {
            return declared;
        }
        reporter.finding(
                "inferred",
                "node groups recognized by their labels: "
                        + Words.listed(
                                found.entrySet().stream()
                                        .map(group -> group.getKey() + " ("
                                                + group.getValue().size() + ")")
                                        .toList(),
                                GROUPS_NAMED));
        ZoneLabels zoneLabels = new ZoneLabels(nodes);
        List<NodeGroup> groups = new ArrayList<>();
        for (NodeGroup group : declared) {
            List<Node> members = found.remove(group.name());
            groups.add(members == null ? group : completed(group, members, zoneLabels));
        }
        found.forEach(
                (name, members) -> groups.add(completed(NodeGroup.named(name).build(), members, zoneLabels)));
        return groups;
    }

    private static NodeGroup completed(NodeGroup group, List<Node> members, ZoneLabels ofCluster) {
        // A node whose GPUs have yet to show is no model for the others.
        Node model = Collections.max(members, Comparator.comparingLong(node -> Gpus.count(node.allocatable())));
        Fields given = group.input().fields();
        Fields fields = given.withDefault("size", 0);
        if (!given.has("maxSize")) {
            int size = members.size() + given.integer("size", 0);
            fields = fields.withDefault("minSize", size).with("maxSize", Math.max(size, given.integer("minSize", 0)));
        }
        if (!given.has("capacity") && !given.has("allocatable")) {
            fields = fields.withUnlessZero("capacity", model.status().object("capacity"))
                    .withUnlessZero("allocatable", model.status().object("allocatable"));
        }
        ZoneLabels ofMembers = new ZoneLabels(members);
        Fields.Builder labels = Fields.builder();
        model.labels().forEach((key, value) -> {
            // A region holds for zones that no node shows, too.
            if (!key.equals(Labels.HOSTNAME)
                    && (!ofMembers.has(key) || key.endsWith("/region"))
                    && members.stream()
                            .allMatch(node -> value.equals(node.labels().get(key)))) {
                labels.put(key, value);
            }
        });
        List<String> zones = members.stream()
                .map(NodeGroup::zoneOf)
                .filter(Objects::nonNull)
                .distinct()
                .sorted()
                .toList();
        List<Fields> taints = model.taints().stream()
                .filter(taint -> TRANSIENT_TAINTS.stream().noneMatch(taint.key()::startsWith))
                .filter(taint -> members.stream().allMatch(node -> node.hasTaint(taint)))
                .map(Taint::toFields)
                .map(taint -> taint.without("timeAdded"))
                .toList();
        Map<String, Fields> labelsByZone = new HashMap<>();
        Predicate<String> wanted =
                key -> ofMembers.has(key) && !given.object("labels").has(key);
        for (String zone : given.has("zones") ? group.zones() : zones) {
            labelsByZone.put(zone, (zones.contains(zone) ? ofMembers : ofCluster).in(zone, wanted));
        }
        return group.completed(
                fields.with("labels", labels.putAll(given.object("labels")).build())
                        .withDefault("zones", zones)
                        .withDefault("taints", taints),
                labelsByZone);
    }
}

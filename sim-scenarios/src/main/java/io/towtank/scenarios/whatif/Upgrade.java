package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.cloud.CloudOperations;
import io.towtank.core.cloud.Fleet;
import io.towtank.core.cloud.NodeReplacement;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The upgrade of some nodes. The cloud replaces those of a node group, and Karpenter those of a NodePool, by drift. */
final class Upgrade {
    private static final String POOL_LABEL = "karpenter.sh/nodepool";
    private static final List<String> OBSTACLES = List.of("DisruptionBlocked", "FailedDraining");

    private final Simulation cluster;
    private final List<NodeReplacement> replacements = new ArrayList<>();
    private final List<Node> drifting = new ArrayList<>();

    static boolean canReplace(Simulation cluster, Node node) {
        return cluster.service(Fleet.class).exists(node.name());
    }

    /** Starts it. */
    Upgrade(Simulation cluster, List<String> nodes) {
        this.cluster = cluster;
        Set<String> groups = new LinkedHashSet<>();
        Set<Key<?>> pools = new LinkedHashSet<>();
        for (String name : nodes) {
            Node node = Objects.requireNonNull(cluster.server().get(Kind.NODE.key(name)));
            if (node.labels().has(POOL_LABEL) && cluster.server().get(poolOf(node)) != null) {
                drifting.add(node);
                pools.add(poolOf(node));
            } else {
                groups.add(Objects.requireNonNull(NodeGroup.nameOf(node)));
            }
        }
        groups.forEach(
                group -> replacements.add(cluster.service(CloudOperations.class).replaceNodes(group, 1, 0)));
        pools.forEach(this::changeTemplate);
    }

    private Key<?> poolOf(Node node) {
        return cluster.server()
                .kind("karpenter.sh/v1", "NodePool")
                .key("", Objects.requireNonNull(node.labels().get(POOL_LABEL)));
    }

    private <T extends ApiObject> void changeTemplate(Key<T> pool) {
        UnaryOperator<Fields> mark =
                metadata -> metadata.edit("annotations", all -> all.with("towtank/upgraded", "true"));
        UnaryOperator<Fields> spec = old -> old.edit("template", template -> template.edit("metadata", mark));
        cluster.server().patch(pool, old -> pool.kind().decode(old.toFields().edit("spec", spec)));
    }

    boolean isDone() {
        return replacements.stream().allMatch(NodeReplacement::isDone) && !awaitsKarpenter();
    }

    boolean awaitsKarpenter() {
        drifting.removeIf(node -> cluster.server().get(node.key()) == null);
        return !drifting.isEmpty();
    }

    /** The node at which it stands, and why; empty once it is done. */
    Optional<String> obstacle() {
        return replacements.stream()
                .flatMap(replacement -> replacement.obstacle().stream())
                .findFirst()
                .or(() -> awaitsKarpenter() ? Optional.of(karpentersObstacle()) : Optional.empty());
    }

    /** The last that Karpenter said of a node that is left, or else of its pool. */
    private String karpentersObstacle() {
        Map<Key<?>, String> said = new HashMap<>();
        cluster.events().stream()
                .filter(event -> OBSTACLES.contains(event.reason()))
                .forEach(event -> said.put(event.about(), event.message()));
        Node node = drifting.stream()
                .filter(each -> said.containsKey(each.key()))
                .findFirst()
                .orElse(drifting.get(0));
        return "node " + node.name() + ": "
                + said.getOrDefault(node.key(), said.getOrDefault(poolOf(node), "Karpenter has not replaced it"));
    }
}

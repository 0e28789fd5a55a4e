package io.towtank.scenarios.checks;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Node;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The Ready nodes by the value of one label. */
final class NodeDomains {
    final List<Subscription> subscribers = new ArrayList<>();
    private final String topologyKey;
    private final Map<String, String> domainOfNode = new HashMap<>();
    private final Map<String, Integer> nodesInDomain = new TreeMap<>();
    private boolean sawDomain;

    NodeDomains(String topologyKey, List<Node> nodes) {
        this.topologyKey = topologyKey;
        nodes.forEach(node -> place(node.name(), node));
    }

    /** Returns whether the node, which is null if it is gone, has changed its domain. */
    boolean place(String name, @Nullable ApiObject node) {
        String to = of(node);
        String from = to == null ? domainOfNode.remove(name) : domainOfNode.put(name, to);
        if (Objects.equals(from, to)) {
            return false;
        }
        sawDomain = true;
        if (from != null) {
            Counts.add(nodesInDomain, from, -1);
        }
        if (to != null) {
            Counts.add(nodesInDomain, to, 1);
        }
        return true;
    }

    @Nullable
    String of(@Nullable ApiObject version) {
        return version instanceof Node node && node.isReady() ? node.labels().get(topologyKey) : null;
    }

    @Nullable
    String ofNode(String name) {
        return domainOfNode.get(name);
    }

    /** Sorted. */
    Set<String> names() {
        return nodesInDomain.keySet();
    }

    boolean sawDomain() {
        return sawDomain;
    }
}

package io.towtank.plugins.scheduler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.Toleration;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.NodeSet;
import io.towtank.plugins.shared.SpreadRules;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Numbers the domains of one topology key, and tracks which nodes are eligible: only their pods are counted. */
final class Domains {
    static final int NONE = -1;

    /**
     * What makes the domains, and which nodes count.
     *
     * @param byNode whether every node that has the key is a domain of its own, whatever the value
     * @param otherKeys further labels that a node must have
     * @param affinity what a node must match, if anything
     * @param tolerations what must tolerate a node's taints, if these matter
     */
    record Scope(
            String key,
            boolean byNode,
            List<String> otherKeys,
            @Nullable NodeAffinity affinity,
            @Nullable List<Toleration> tolerations) {
        static Scope onEachNode() {
            return new Scope(Labels.HOSTNAME, true, List.of(), null, null);
        }

        static Scope of(String key) {
            return new Scope(key, false, List.of(), null, null);
        }

        @Nullable
        String valueOf(Node node) {
            String value = node.labels().get(key);
            return byNode && value != null ? node.name() : value;
        }

        boolean includes(Node node) {
            for (String other : otherKeys) {
                if (!node.labels().has(other)) {
                    return false;
                }
            }
            return (tolerations == null || SpreadRules.tolerate(tolerations, node))
                    && (affinity == null || affinity.matches(node));
        }
    }

    private static final class Domain {
        final int id;
        int nodes;
        int included;

        Domain(int id) {
            this.id = id;
        }
    }

    private final Scope scope;
    private final Cluster cluster;
    private final Map<String, Domain> byValue = new HashMap<>();
    private final BitSet ids = new BitSet();
    private final BitSet included = new BitSet();

    // This holds each node's domain plus one, so that 0 means none.
    private final NodeValues byNode = new NodeValues();
    private final NodeSet withKey = new NodeSet();
    private boolean everShared;
    private int size;
    private int labelled;

    Domains(Scope scope, Cluster cluster) {
        this.scope = scope;
        this.cluster = cluster;

        cluster.nodes().forEach(this::add);
    }

    /** Returns {@link #NONE} for a node without the key. A node that is not eligible may still have a domain. */
    int of(int index) {
        return byNode.get(index) - 1;
    }

    /** The nodes of that one's block that have its domain, or like it have none. */
    long peersOf(int index) {
        return byNode.peersOf(index);
    }

    /** The nodes of the block that have a domain. */
    long withKeyIn(int block) {
        return withKey.inBlock(block);
    }

    /** Whether no domain has ever had two nodes, as is usual for the host name. */
    boolean areSingleNodes() {
        return !everShared;
    }

    boolean includes(int index) {
        return included.get(index);
    }

    /** The number of domains that have an eligible node. */
    int size() {
        return size;
    }

    boolean coversAllNodes() {
        return labelled == cluster.size();
    }

    /** Every domain's number is below this. */
    int limit() {
        return ids.length();
    }

    void add(NodeInfo node) {
        int index = node.index();

        String value = scope.valueOf(node.node());
        if (value == null || byNode.get(index) != 0) {
            return;
        }
        Domain domain = byValue.computeIfAbsent(value, unseen -> new Domain(ids.nextClearBit(0)));
        ids.set(domain.id);
        everShared |= ++domain.nodes > 1;
        labelled++;
        byNode.set(index, domain.id + 1);
        withKey.set(index, true);
        if (scope.includes(node.node())) {
            included.set(index);
            size += domain.included++ == 0 ? 1 : 0;
        }
    }

    void remove(NodeInfo node) {
        String value = scope.valueOf(node.node());
        Domain domain = value == null ? null : byValue.get(value);
        if (domain == null) {
            return;
        }
        if (includes(node.index())) {
            included.clear(node.index());
            size -= --domain.included == 0 ? 1 : 0;
        }
        byNode.set(node.index(), 0);
        withKey.set(node.index(), false);
        labelled--;
        if (--domain.nodes == 0) {
            byValue.remove(value);
            ids.clear(domain.id);
        }
    }
}

package io.towtank.plugins.karpenter;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The bound pods that a topology rule counts, by domain. All simulations on one snapshot start from these. */
final class SharedCounts {
    final TopologyRule rule;
    /** Whether it counts the pods that have the rule, instead of those that the rule selects. */
    final boolean inverse;

    final Map<String, Integer> pods = new HashMap<>();
    /** How many nodes and pools make each domain known. It is empty for a rule by host. */
    final Map<String, Integer> sources;

    int total;

    SharedCounts(TopologyRule rule, boolean inverse, Map<String, Integer> sources) {
        this.sources = sources;
        this.rule = rule;
        this.inverse = inverse;
    }

    void add(@Nullable StateNode node) {
        String domain = node == null || node.node() == null ? null : rule.domainOf(node);
        if (domain != null) {
            pods.merge(domain, 1, Integer::sum);
            total++;
        }
    }
}

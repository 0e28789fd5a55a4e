package io.towtank.plugins.karpenter;

import io.towtank.core.model.Counts;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.Toleration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the bound pods for each topology rule, once for a snapshot and only when the rule is asked for. */
final class TopologyCounts {
    /** What decides the domains of a rule. */
    private record Scope(
            String key,
            List<Requirements> nodeTerms,
            @Nullable List<Toleration> tolerations) {}

    private final Cluster cluster;
    private final List<StateNode> nodes;
    private final List<ClaimTemplate> templates;
    private final Map<TopologyRule, SharedCounts> byRule = new HashMap<>();
    private final Map<TopologyRule, SharedCounts> inverse = new HashMap<>();
    private final RuleIndex ofBoundPods = new RuleIndex();
    private final Map<Scope, Map<String, Integer>> sources = new HashMap<>();

    TopologyCounts(Cluster cluster, List<StateNode> nodes, List<ClaimTemplate> templates) {
        this.cluster = cluster;
        this.nodes = nodes;
        this.templates = templates;
        for (Pod pod : cluster.antiAffinityPods()) {
            for (PodAffinity.Term term : pod.spec().podAntiAffinity().required()) {
                SharedCounts counts = inverseOf(term, pod.namespace());
                boolean isNew = counts.total == 0;
                counts.add(cluster.node(pod.nodeName()));
                if (isNew && counts.total > 0) {
                    ofBoundPods.add(counts);
                }
            }
        }
    }

    SharedCounts of(TopologyRule.Type type, PodAffinity.Term term, String namespace) {
        return of(TopologyRule.of(type, term, cluster.namespacesOf(term, namespace)));
    }

    SharedCounts of(TopologyRule wanted) {
        return byRule.computeIfAbsent(wanted, rule -> {
            SharedCounts counts = withDomains(rule, false);
            for (String namespace : rule.namespaces()) {
                cluster.forEachActivePod(namespace, rule.selector(), pod -> counts.add(cluster.node(pod.nodeName())));
            }
            return counts;
        });
    }

    SharedCounts inverseOf(PodAffinity.Term term, String namespace) {
        return inverse.computeIfAbsent(
                TopologyRule.of(TopologyRule.Type.ANTI_AFFINITY, term, cluster.namespacesOf(term, namespace)),
                rule -> withDomains(rule, true));
    }

    List<SharedCounts> repelling(PodData pod) {
        return ofBoundPods.selecting(pod);
    }

    private SharedCounts withDomains(TopologyRule rule, boolean isInverse) {
        Scope scope = new Scope(rule.key(), rule.nodeTerms(), rule.tolerations());
        return new SharedCounts(
                rule,
                isInverse,
                rule.isByHost() ? Map.of() : sources.computeIfAbsent(scope, absent -> sourcesOf(rule)));
    }

    private Map<String, Integer> sourcesOf(TopologyRule rule) {
        Map<String, Integer> counts = new TreeMap<>();
        for (ClaimTemplate template : templates) {
            if (rule.tolerates(template.taints())) {
                template.domains(rule.key()).forEach(domain -> Counts.add(counts, domain, 1));
            }
        }
        for (StateNode node : nodes) {
            String domain = node.node() == null ? null : rule.domainOf(node);
            if (domain != null) {
                Counts.add(counts, domain, 1);
            }
        }
        return counts;
    }
}

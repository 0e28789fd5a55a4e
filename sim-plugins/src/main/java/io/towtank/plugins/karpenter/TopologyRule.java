package io.towtank.plugins.karpenter;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Toleration;
import io.towtank.plugins.shared.SpreadRules;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One spread constraint or pod affinity term. Pods with equal rules share their counts.
 *
 * @param nodeTerms a node counts if it meets one of these
 * @param tolerations a node counts if these cover its taints; {@code null} if taints play no part
 */
record TopologyRule(
        Type type,
        String key,
        List<String> namespaces,
        Selector selector,
        int maxSkew,
        int minDomains,
        List<Requirements> nodeTerms,
        @Nullable List<Toleration> tolerations) {
    private static final List<Requirements> EVERY_NODE = List.of(Requirements.NONE);

    enum Type {
        SPREAD("topology spread"),
        AFFINITY("pod affinity"),
        ANTI_AFFINITY("pod anti-affinity");

        private final String text;

        Type(String text) {
            this.text = text;
        }

        @Override
        public String toString() {
            return text;
        }
    }

    static TopologyRule of(SpreadConstraint constraint, Pod pod, List<Requirements> nodeTerms) {
        return new TopologyRule(
                Type.SPREAD,
                constraint.topologyKey(),
                List.of(pod.namespace()),
                SpreadRules.selectorOf(constraint, pod),
                constraint.maxSkew(),
                constraint.minDomains(),
                constraint.honorsNodeAffinity() ? nodeTerms : EVERY_NODE,
                constraint.honorsTaints() ? pod.spec().tolerations() : null);
    }

    static TopologyRule of(Type type, PodAffinity.Term term, List<String> namespaces) {
        return new TopologyRule(type, term.topologyKey(), namespaces, term.selector(), 0, 0, EVERY_NODE, null);
    }

    boolean isByHost() {
        return key.equals(Labels.HOSTNAME);
    }

    boolean selects(String namespace, Labels labels) {
        return namespaces.contains(namespace) && selector.matches(labels);
    }

    boolean tolerates(List<Taint> taints) {
        return tolerations == null || Taint.firstUntolerated(taints, tolerations, true) == null;
    }

    /** The node's domain; {@code null} if it has none, or if its pods do not count. */
    @Nullable
    String domainOf(StateNode node) {
        for (int i = 0; i < nodeTerms.size(); i++) {
            if (nodeTerms.get(i).matches(node.labels())) {
                return tolerates(node.taints()) ? node.labels().get(key) : null;
            }
        }
        return null;
    }

    boolean covers(List<Taint> taints, Requirements claim) {
        for (Requirements term : nodeTerms) {
            if (claim.conflict(term, Set.of()) == null) {
                return tolerates(taints);
            }
        }
        return false;
    }
}

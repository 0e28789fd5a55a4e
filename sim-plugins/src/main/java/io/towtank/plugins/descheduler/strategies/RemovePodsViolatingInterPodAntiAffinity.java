package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Key;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.Selector;
import io.towtank.plugins.descheduler.DescheduleStrategy;
import io.towtank.plugins.descheduler.Pass;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Evicts pods whose own required anti-affinity is broken. Of pods that repel each other, the last one stays. */
final class RemovePodsViolatingInterPodAntiAffinity
        implements DescheduleStrategy<RemovePodsViolatingInterPodAntiAffinity.Args> {

    record Args(Optional<Namespaces> namespaces, Optional<Selector> labelSelector) implements ScopedArgs {
        Args {
            Validation.checkScope(namespaces, labelSelector);
        }
    }

    /** An anti-affinity term, narrowed to one of its namespaces. Upstream ignores {@code namespaceSelector}. */
    private record Rule(String namespace, Selector selector, String topologyKey) {
        static List<Rule> of(Pod pod) {
            List<Rule> rules = new ArrayList<>(1);
            for (PodAffinity.Term term : pod.spec().podAntiAffinity().required()) {
                for (String namespace : term.namespaces().isEmpty() ? List.of(pod.namespace()) : term.namespaces()) {
                    rules.add(new Rule(namespace, term.selector(), term.topologyKey()));
                }
            }
            return rules;
        }

        /** A node without the label is a domain by itself. */
        Domain domainOf(Node node) {
            String value = node.labels().get(topologyKey);
            return new Domain(this, value == null ? node.key() : value);
        }
    }

    private record Domain(Rule rule, Object valueOrNode) {}

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        NamespacedIndex<Rule> rules = new NamespacedIndex<>();
        Map<String, List<Pod>> podsWithTerms = new HashMap<>();
        for (Node node : pass.nodes()) {
            List<Pod> pods = pass.podsOn(
                    node, pod -> !pod.spec().podAntiAffinity().required().isEmpty() && args.selects(pod));
            if (!pods.isEmpty()) {
                pods.forEach(pod -> Rule.of(pod).forEach(rule -> rules.put(rule.namespace(), rule.selector(), rule)));
                pass.sort(pods, Pods.EVICTION_ORDER);
                podsWithTerms.put(node.name(), pods);
            }
        }
        if (podsWithTerms.isEmpty()) {
            return;
        }
        Map<Domain, Set<Key<Pod>>> podsByDomain = new HashMap<>();
        for (Node node : pass.nodes()) {
            for (Pod pod : pass.podsOn(node, args::selects)) {
                for (Rule rule : rules.matching(pod)) {
                    podsByDomain
                            .computeIfAbsent(rule.domainOf(node), domain -> new LinkedHashSet<>(2))
                            .add(pod.key());
                }
            }
        }
        pass.inTurn(
                pass.nodes(),
                node -> pass.inTurn(podsWithTerms.getOrDefault(node.name(), List.of()), pod -> {
                    String conflict = conflict(pod, node, podsByDomain);
                    if (conflict != null) {
                        pass.evict(pod, () -> conflict).onEvicted(() -> {
                            for (Rule rule : rules.matching(pod)) {
                                podsByDomain
                                        .getOrDefault(rule.domainOf(node), new HashSet<>())
                                        .remove(pod.key());
                            }
                        });
                    }
                }));
    }

    private static @Nullable String conflict(Pod pod, Node node, Map<Domain, Set<Key<Pod>>> podsByDomain) {
        for (Rule rule : Rule.of(pod)) {
            for (Key<Pod> other : podsByDomain.getOrDefault(rule.domainOf(node), Set.of())) {
                // Upstream skips the pod itself by comparing only names, not namespaces.
                if (!other.name().equals(pod.name())) {
                    return "its anti-affinity forbids it to share a " + rule.topologyKey() + " with " + other;
                }
            }
        }
        return null;
    }
}

package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.plugins.descheduler.BalanceStrategy;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.shared.SpreadRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Evicts the fewest pods whose moving would bring each spread constraint within its skew. As upstream, pods that the
 * evictor protects are not counted, and {@code minDomains} is ignored.
 */
final class RemovePodsViolatingTopologySpreadConstraint
        implements BalanceStrategy<RemovePodsViolatingTopologySpreadConstraint.Args> {
    private static final String HARD = "DoNotSchedule";
    private static final String SOFT = "ScheduleAnyway";

    record Args(
            Optional<Namespaces> namespaces,
            Optional<Selector> labelSelector,
            List<String> constraints,
            Optional<Boolean> topologyBalanceNodeFit)
            implements ScopedArgs {
        Args {
            Validation.checkScope(namespaces, labelSelector);
            for (String each : constraints) {
                Validation.require(
                        each.equals(HARD) || each.equals(SOFT),
                        "constraints",
                        "constraint " + each + " is not one of [" + HARD + " " + SOFT + "]");
            }
            constraints = constraints.isEmpty() ? List.of(HARD) : constraints;
        }
    }

    /** Determines which nodes make up a constraint's domains. */
    private record Topology(String key, NodeConstraints nodeConstraints) {}

    private record Constraint(String namespace, Selector selector, int maxSkew, Topology topology) {}

    /** Holds all that a pod's constraints depend on, so that replicas are read only once. */
    private record PodTemplate(String namespace, Labels labels, PodSpec spec) {}

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void balance(Args args, Pass pass) {
        Map<Constraint, Map<String, List<Pod>>> podsByConstraint = constraints(args, pass);
        if (podsByConstraint.isEmpty()) {
            return;
        }
        countPods(podsByConstraint, args, pass);
        Map<Topology, DomainBalancer.Domains> domains = new HashMap<>();
        Map<Key<Pod>, DomainBalancer.Move> moves = new LinkedHashMap<>();
        podsByConstraint.forEach((constraint, pods) -> {
            DomainBalancer.Domains eligible = domains.computeIfAbsent(
                    constraint.topology(),
                    topology -> DomainBalancer.Domains.of(
                            topology.key(), topology.nodeConstraints().filter(pass.nodes())));
            new DomainBalancer(eligible, pods, constraint.maxSkew())
                    .moves(pass, args.topologyBalanceNodeFit().orElse(true))
                    .forEach(move -> moves.putIfAbsent(move.pod().key(), move));
        });
        List<DomainBalancer.Move> order = new ArrayList<>(moves.values());
        pass.random().shuffle(order);
        pass.inTurn(order, move -> pass.evict(move.pod(), move.why()).towards(move.towards()));
    }

    private static Map<Constraint, Map<String, List<Pod>>> constraints(Args args, Pass pass) {
        Map<Constraint, Map<String, List<Pod>>> constraints = new LinkedHashMap<>();
        Set<PodTemplate> seen = new HashSet<>();
        Predicate<Pod> hasConstraint =
                pod -> !pod.spec().spreadConstraints().isEmpty() && args.selects(pod) && pass.passesFilters(pod);
        for (Node node : pass.nodes()) {
            for (Pod pod : pass.podsOn(node, hasConstraint)) {
                if (!seen.add(new PodTemplate(pod.namespace(), pod.labels(), pod.spec()))) {
                    continue;
                }
                for (SpreadConstraint declared : pod.spec().spreadConstraints()) {
                    if (args.constraints().contains(declared.hard() ? HARD : SOFT)) {
                        constraints.putIfAbsent(constraint(declared, pod), new LinkedHashMap<>());
                    }
                }
            }
        }
        return constraints;
    }

    private static Constraint constraint(SpreadConstraint declared, Pod pod) {
        Selector selector = SpreadRules.selectorOf(declared, pod);
        NodeConstraints nodeConstraints =
                NodeConstraints.of(pod.spec(), declared.honorsNodeAffinity(), declared.honorsTaints());
        return new Constraint(
                pod.namespace(), selector, declared.maxSkew(), new Topology(declared.topologyKey(), nodeConstraints));
    }

    private static void countPods(Map<Constraint, Map<String, List<Pod>>> podsByConstraint, Args args, Pass pass) {
        List<Map.Entry<Constraint, Map<String, List<Pod>>>> entries = List.copyOf(podsByConstraint.entrySet());
        NamespacedIndex<Integer> index = new NamespacedIndex<>();
        for (int i = 0; i < entries.size(); i++) {
            Constraint constraint = entries.get(i).getKey();
            index.put(constraint.namespace(), constraint.selector(), i);
        }
        Predicate<Pod> counts = pod -> !pod.isTerminating() && args.selects(pod) && pass.passesFilters(pod);
        for (Node node : pass.nodes()) {
            for (Pod pod : pass.podsOn(node, counts)) {
                for (int i : index.matching(pod)) {
                    Map<String, List<Pod>> podsByDomain = entries.get(i).getValue();
                    String domain =
                            node.labels().get(entries.get(i).getKey().topology().key());
                    if (domain != null) {
                        podsByDomain
                                .computeIfAbsent(domain, unseen -> new ArrayList<>(2))
                                .add(pod);
                    }
                }
            }
        }
    }
}

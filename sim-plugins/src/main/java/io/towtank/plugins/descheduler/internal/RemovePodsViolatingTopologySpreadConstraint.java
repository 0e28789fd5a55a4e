package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.Key;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.plugins.descheduler.BalanceStrategy;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.shared.NamespacedIndex;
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
            implements Scoped {
        Args {
            Checks.scope(namespaces, labelSelector);
            for (String each : constraints) {
                Checks.require(
                        each.equals(HARD) || each.equals(SOFT),
                        "constraints",
                        "constraint " + each + " is not one of [" + HARD + " " + SOFT + "]");
            }
            constraints = constraints.isEmpty() ? List.of(HARD) : constraints;
        }
    }

    /** Which nodes make up the domains. */
    private record Topology(String key, Eligibility eligibility) {}

    private record Constraint(String namespace, Selector selector, int maxSkew, Topology topology) {}

    /** All that a pod's constraints depend on, which replicas share. */
    private record Template(String namespace, Labels labels, PodSpec spec) {}

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void balance(Args args, Pass pass) {
        Map<Constraint, Map<String, List<Pod>>> counted = constraints(args, pass);
        if (counted.isEmpty()) {
            return;
        }
        countPods(counted, args, pass);
        Map<Topology, Spread.Domains> domains = new HashMap<>();
        Map<Key<Pod>, Spread.Move> moves = new LinkedHashMap<>();
        counted.forEach((constraint, pods) -> {
            Spread.Domains eligible = domains.computeIfAbsent(
                    constraint.topology(),
                    topology -> Spread.Domains.of(
                            topology.key(), topology.eligibility().among(pass.nodes())));
            new Spread(eligible, pods, constraint.maxSkew())
                    .moves(pass, args.topologyBalanceNodeFit().orElse(true))
                    .forEach(move -> moves.putIfAbsent(move.pod().key(), move));
        });
        List<Spread.Move> order = new ArrayList<>(moves.values());
        pass.random().shuffle(order);
        pass.inTurn(order, move -> pass.evict(move.pod(), move.why()).towards(move.towards()));
    }

    private static Map<Constraint, Map<String, List<Pod>>> constraints(Args args, Pass pass) {
        Map<Constraint, Map<String, List<Pod>>> constraints = new LinkedHashMap<>();
        Set<Template> seen = new HashSet<>();
        Predicate<Pod> holdsOne =
                pod -> !pod.spec().spreadConstraints().isEmpty() && args.selects(pod) && pass.passesFilters(pod);
        for (Node node : pass.nodes()) {
            for (Pod pod : pass.podsOn(node, holdsOne)) {
                if (!seen.add(new Template(pod.namespace(), pod.labels(), pod.spec()))) {
                    continue;
                }
                for (SpreadConstraint written : pod.spec().spreadConstraints()) {
                    if (args.constraints().contains(written.hard() ? HARD : SOFT)) {
                        constraints.putIfAbsent(constraint(written, pod), new LinkedHashMap<>());
                    }
                }
            }
        }
        return constraints;
    }

    private static Constraint constraint(SpreadConstraint written, Pod pod) {
        Selector selector = SpreadRules.selectorOf(written, pod);
        Eligibility eligibility = Eligibility.of(pod.spec(), written.honorsNodeAffinity(), written.honorsTaints());
        return new Constraint(
                pod.namespace(), selector, written.maxSkew(), new Topology(written.topologyKey(), eligibility));
    }

    private static void countPods(Map<Constraint, Map<String, List<Pod>>> counted, Args args, Pass pass) {
        List<Map.Entry<Constraint, Map<String, List<Pod>>>> all = List.copyOf(counted.entrySet());
        NamespacedIndex<Integer> index = new NamespacedIndex<>();
        for (int i = 0; i < all.size(); i++) {
            index.put(all.get(i).getKey().namespace(), all.get(i).getKey().selector(), i);
        }
        for (Node node : pass.nodes()) {
            for (Pod pod : pass.podsOn(
                    node, each -> !each.isTerminating() && args.selects(each) && pass.passesFilters(each))) {
                for (int i : index.matching(pod)) {
                    String domain =
                            node.labels().get(all.get(i).getKey().topology().key());
                    if (domain != null) {
                        all.get(i)
                                .getValue()
                                .computeIfAbsent(domain, unseen -> new ArrayList<>(2))
                                .add(pod);
                    }
                }
            }
        }
    }
}

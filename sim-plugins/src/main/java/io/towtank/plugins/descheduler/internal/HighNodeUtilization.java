package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.plugins.descheduler.BalanceStrategy;
import io.towtank.plugins.descheduler.EvictionRequest;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.descheduler.PolicyReview;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Empties the nodes that are little used, so that a scheduler which packs can put their pods on the others. */
final class HighNodeUtilization implements BalanceStrategy<HighNodeUtilization.Args> {
    record Args(
            Map<String, Double> thresholds,
            int numberOfNodes,
            List<String> evictionModes,
            Optional<Namespaces> evictableNamespaces)
            implements UtilizationArgs {
        Args {
            UtilizationArgs.checkNamespaces(evictableNamespaces);
            UtilizationArgs.checkThresholds(thresholds, "thresholds", "");
            evictionModes.forEach(mode -> Checks.require(
                    mode.equals("OnlyThresholdingResources"), "evictionModes", "invalid eviction mode " + mode));
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public Args review(Args args, PolicyReview review) {
        args.reviewResources(review);
        return args;
    }

    @Override
    public void balance(Args args, Pass pass) {
        List<NodeLoad> under = new ArrayList<>();
        List<NodeLoad> others = new ArrayList<>();
        Set<String> destinations = new HashSet<>();
        for (Node node : pass.nodes()) {
            NodeLoad load = new NodeLoad(node, pass.requested(node));
            if (!load.isAbove(args.thresholds())) {
                under.add(load);
            } else if (!node.isUnschedulable()) {
                others.add(load);
                destinations.add(node.name());
            }
        }
        if (under.size() <= args.numberOfNodes() || others.isEmpty()) {
            return;
        }
        Map<String, Double> full = new LinkedHashMap<>(args.thresholds());
        full.replaceAll((resource, threshold) -> 100.0);
        List<String> resources = Transfer.resourcesOf(full);
        under.sort(Comparator.comparingLong(load -> load.rawSum(resources)));
        new Transfer(pass, others, full)
                .drain(under, new Emptying(args, pass, node -> destinations.contains(node.name())));
    }

    private record Emptying(Args args, Pass pass, Predicate<Node> destinations) implements Transfer.Rules {
        @Override
        public boolean takes(Pod pod) {
            return args.isEvictable(pod) && (args.evictionModes().isEmpty() || asksForAThresholdResource(pod));
        }

        private boolean asksForAThresholdResource(Pod pod) {
            for (Container container : pod.spec().allContainers()) {
                Fields requests = container.fields().object("resources").object("requests");
                if (!Collections.disjoint(args.thresholds().keySet(), requests.keys())) {
                    return true;
                }
            }
            return false;
        }

        @Override
        public boolean goesOn(NodeLoad source, int evicted) {
            return true;
        }

        @Override
        public Resources usage(Pod pod) {
            return Transfer.freedBy(pod, pass);
        }

        @Override
        public EvictionRequest evict(Pod pod, NodeLoad source) {
            Supplier<String> figures = source.compared(args.thresholds());
            return pass.evict(pod, () -> "its node is underutilized (" + figures.get() + "), and others have room")
                    .towards(destinations);
        }
    }
}

package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.plugins.descheduler.BalanceStrategy;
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

/** Empties underutilized nodes, so that a bin-packing scheduler can put their pods on the other nodes. */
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
            evictionModes.forEach(mode -> Validation.require(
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
        List<NodeUsage> underutilized = new ArrayList<>();
        List<NodeUsage> others = new ArrayList<>();
        Set<String> destinations = new HashSet<>();
        for (Node node : pass.nodes()) {
            NodeUsage usage = new NodeUsage(node, pass.requested(node));
            if (!usage.isAbove(args.thresholds())) {
                underutilized.add(usage);
            } else if (!node.isUnschedulable()) {
                others.add(usage);
                destinations.add(node.name());
            }
        }
        if (underutilized.size() <= args.numberOfNodes() || others.isEmpty()) {
            return;
        }
        Map<String, Double> fullCapacity = new LinkedHashMap<>(args.thresholds());
        fullCapacity.replaceAll((resource, threshold) -> 100.0);
        UtilizationEvictor evictor = new UtilizationEvictor(pass, others, fullCapacity);
        underutilized.sort(Comparator.comparingLong(usage -> usage.rawSum(evictor.resources)));
        Predicate<Node> isDestination = node -> destinations.contains(node.name());
        Predicate<Pod> evictable = pod ->
                args.isEvictable(pod) && (args.evictionModes().isEmpty() || requestsThresholdResource(pod, args));
        evictor.forEachCandidate(underutilized, evictable, (source, pod) -> {
            Supplier<String> percentages = source.describe(args.thresholds());
            Supplier<String> why = () -> "its node is underutilized (" + percentages.get() + "), and others have room";
            evictor.evict(source, pod, evictor.requestsOf(pod), why).towards(isDestination);
        });
    }

    private static boolean requestsThresholdResource(Pod pod, Args args) {
        return pod.spec().allContainers().stream()
                .map(container -> container.fields().object("resources").object("requests"))
                .anyMatch(requests -> !Collections.disjoint(args.thresholds().keySet(), requests.keys()));
    }
}

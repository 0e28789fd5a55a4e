package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.Offering;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out whether the pods of some nodes fit elsewhere, with at most one new and cheaper node. */
final class Consolidation {
    private static final int MOST_AT_ONCE = 100;
    private static final int SPOT_CHOICES = 15;

    private final Cluster cluster;
    private String refusal = "";

    Consolidation(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Why the last attempt gave nothing. */
    String refusal() {
        return refusal;
    }

    /** The plan without those nodes; {@code null} unless each of their pods fits, and on no uninitialized node. */
    @Nullable
    Plan simulate(List<Candidate> candidates, double priceCap) {
        List<StateNode> nodes = new ArrayList<>(candidates.size());
        candidates.forEach(candidate -> nodes.add(candidate.node()));
        Plan plan = SchedulingSimulation.run(cluster.snapshot(), nodes, priceCap, cluster.context.random());
        for (Map.Entry<Pod, String> error : plan.errors().entrySet()) {
            if (error.getKey().isBound()) {
                return refuseFor(error.getKey(), error.getValue());
            }
        }
        for (Map.Entry<StateNode, List<Pod>> target : plan.onNodes().entrySet()) {
            for (Pod pod : target.getKey().isInitialized() ? List.<Pod>of() : target.getValue()) {
                if (nodes.contains(cluster.node(pod.nodeName()))) {
                    return refuseFor(
                            pod,
                            "would schedule against uninitialized "
                                    + target.getKey().describe());
                }
            }
        }
        for (ClaimOrder order : plan.claims()) {
            NodePool pool = order.template().pool;
            if (!pool.allows(
                    cluster.snapshot().capacityByPool.getOrDefault(pool.name(), Resources.NONE), Resources.NONE)) {
                refusal = "NodePool \"" + pool.name() + "\" is over its limits, and cannot launch a replacement";
                return null;
            }
        }
        return plan;
    }

    private @Nullable Plan refuseFor(Pod pod, String error) {
        refusal = "Not all pods would schedule, " + pod.key() + " => " + error;
        return null;
    }

    @Nullable
    Command of(List<Candidate> candidates) {
        double price = priceOf(candidates);
        Plan plan = simulate(candidates, price);
        if (plan == null) {
            return null;
        }
        if (plan.claims().isEmpty()) {
            return new Command(DisruptionReason.UNDERUTILIZED, candidates, List.of(), plan);
        }
        if (plan.claims().size() > 1) {
            refusal = "Can't remove without creating " + plan.claims().size() + " candidates";
            return null;
        }
        ClaimOrder order = replacement(candidates, price, plan.claims().get(0));
        return order == null ? null : new Command(DisruptionReason.UNDERUTILIZED, candidates, List.of(order), plan);
    }

    private static double priceOf(List<Candidate> candidates) {
        double sum = 0;
        for (Candidate candidate : candidates) {
            sum += candidate.price();
        }
        return sum;
    }

    private @Nullable ClaimOrder replacement(List<Candidate> candidates, double price, ClaimOrder planned) {
        boolean spotToSpot = planned.allowsSpot();
        for (Candidate candidate : candidates) {
            spotToSpot &= candidate.isSpot();
        }
        if (spotToSpot && !cluster.options.spotToSpot) {
            refusal = "SpotToSpotConsolidation is disabled, can't replace a spot node with a spot node";
            return null;
        }
        ClaimOrder order = planned.cheaperThan(price);
        if (order.allowsSpot()
                && order.choices().stream()
                        .anyMatch(choice -> choice.offerings().stream().anyMatch(Offering::isSpot))) {
            order = order.onSpot();
        } else if (spotToSpot) {
            order = order.withChoices(List.of());
        }
        if (order.choices().isEmpty()) {
            refusal = "Can't replace with a cheaper node";
            return null;
        }
        if (!order.meetsMinValues()) {
            refusal = "Filtering by price: minValues requirement is not met for label(s)";
            return null;
        }
        return spotToSpot && candidates.size() == 1 ? cheapestSpotTypes(order) : order;
    }

    /** So many choices keep one spot node from being replaced again and again by the next cheaper one. */
    private @Nullable ClaimOrder cheapestSpotTypes(ClaimOrder order) {
        List<Catalogue.Choice> choices = order.choices();
        if (choices.size() < SPOT_CHOICES) {
            refusal = "SpotToSpotConsolidation requires " + SPOT_CHOICES
                    + " cheaper instance type options than the current candidate to consolidate, got "
                    + choices.size();
            return null;
        }
        int count = SPOT_CHOICES;
        while (!order.withChoices(choices.subList(0, count)).meetsMinValues()) {
            count++;
        }
        return order.withChoices(choices.subList(0, count));
    }

    /** Bisects for the longest prefix of two or more candidates that can go together. */
    @Nullable
    Command ofLongestPrefix(List<Candidate> candidates) {
        Command best = null;
        int low = 1;
        int high = Math.min(candidates.size() - 1, MOST_AT_ONCE);
        while (low <= high) {
            int middle = (low + high) >>> 1;
            Command command = of(List.copyOf(candidates.subList(0, middle + 1)));
            command = command == null || command.replacements().isEmpty() ? command : withoutOwnTypes(command);
            if (command == null) {
                high = middle - 1;
            } else {
                best = command;
                low = middle + 1;
            }
        }
        return best;
    }

    /** A replacement of a candidate's own type would be no better than keeping that node, so only cheaper ones stay. */
    private static @Nullable Command withoutOwnTypes(Command command) {
        ClaimOrder order = command.replacements().get(0);
        Set<String> types = new HashSet<>(order.typeNames());
        ClaimOrder cheaper = order.cheaperThan(command.candidates().stream()
                .filter(candidate -> types.contains(candidate.typeName()))
                .mapToDouble(Candidate::price)
                .min()
                .orElse(Double.MAX_VALUE));
        return cheaper.choices().isEmpty() || !cheaper.meetsMinValues()
                ? null
                : new Command(command.reason(), command.candidates(), List.of(cheaper), command.plan());
    }

    /** Whether a new simulation still needs no other node than the command's replacement. */
    boolean stillHolds(Command command, List<Candidate> candidates) {
        Plan plan = simulate(candidates, priceOf(candidates));
        return plan != null
                && plan.claims().size() == command.replacements().size()
                && (plan.claims().isEmpty()
                        || new HashSet<>(plan.claims().get(0).typeNames())
                                .containsAll(command.replacements().get(0).typeNames()));
    }
}

package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Node;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.text.Words;
import io.towtank.plugins.descheduler.DescheduleStrategy;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.descheduler.PolicyReview;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Evicts pods whose node no longer meets their required affinity, or is not the one that they prefer most. */
final class RemovePodsViolatingNodeAffinity implements DescheduleStrategy<RemovePodsViolatingNodeAffinity.Args> {
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final String PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

    record Args(Optional<Namespaces> namespaces, Optional<Selector> labelSelector, List<String> nodeAffinityType)
            implements ScopedArgs {
        Args {
            Validation.require(!nodeAffinityType.isEmpty(), "nodeAffinityType", "nodeAffinityType needs to be set");
            Validation.checkScope(namespaces, labelSelector);
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public Args review(Args args, PolicyReview review) {
        List<String> known = List.of(REQUIRED, PREFERRED);
        for (Input type : review.args().get("nodeAffinityType").elements()) {
            if (!known.contains(type.string())) {
                review.warn(type, "evicts nothing: " + Words.unknown("nodeAffinityType", type.string(), known));
            }
        }
        return args;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        Predicate<Pod> fitsAnother = pass.fitsAnother(pass.nodes(), node -> true);
        for (String type : args.nodeAffinityType()) {
            if (type.equals(REQUIRED)) {
                pass.inTurn(pass.nodes(), node -> evictViolatingRequired(node, args, pass, fitsAnother));
            } else if (type.equals(PREFERRED)) {
                Map<NodeAffinity, Node> preferredNodes = new HashMap<>();
                pass.inTurn(
                        pass.nodes(), node -> evictViolatingPreferred(node, args, pass, fitsAnother, preferredNodes));
            }
        }
    }

    private static void evictViolatingRequired(Node node, Args args, Pass pass, Predicate<Pod> fitsAnother) {
        for (Pod pod : pass.podsOn(node, each -> each.spec().nodeAffinity().required() != null && args.selects(each))) {
            NodeAffinity affinity = pod.spec().nodeAffinity();
            if (!affinity.matches(node) && fitsAnother.test(pod)) {
                pass.evict(pod, () -> "its node does not meet its node selector or required node affinity")
                        .causedBy(node)
                        .towards(affinity::matches);
            }
        }
    }

    /** Like upstream, this does not require that the pod fits the preferred node: any node will do, even its own. */
    private static void evictViolatingPreferred(
            Node node, Args args, Pass pass, Predicate<Pod> fitsAnother, Map<NodeAffinity, Node> preferredNodes) {
        for (Pod pod : pass.podsOn(
                node, each -> !each.spec().nodeAffinity().preferred().isEmpty() && args.selects(each))) {
            NodeAffinity affinity = pod.spec().nodeAffinity();
            Node best = preferredNodes.computeIfAbsent(
                    affinity, unseen -> Collections.max(pass.nodes(), Comparator.comparingInt(unseen::preferenceFor)));
            int bestWeight = affinity.preferenceFor(best);
            int ownWeight = affinity.preferenceFor(node);
            if (bestWeight > ownWeight && (pass.fits(pod, node) || fitsAnother.test(pod))) {
                Supplier<String> why = () -> "its preferred node affinity gives " + best.name() + " a weight of "
                        + bestWeight + ", and its own node " + ownWeight;
                pass.evict(pod, why)
                        .causedBy(best.meta().version() > node.meta().version() ? best : node)
                        .towards(other -> affinity.preferenceFor(other) > ownWeight);
            }
        }
    }
}

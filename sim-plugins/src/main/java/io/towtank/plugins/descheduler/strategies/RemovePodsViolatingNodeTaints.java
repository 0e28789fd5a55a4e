package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Taint;
import io.towtank.plugins.descheduler.DescheduleStrategy;
import io.towtank.plugins.descheduler.Pass;
import io.towtank.plugins.descheduler.PolicyReview;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Evicts pods that do not tolerate a NoSchedule taint of their node. NoExecute is left to the taint controller. */
final class RemovePodsViolatingNodeTaints implements DescheduleStrategy<RemovePodsViolatingNodeTaints.Args> {
    /** An empty {@code includedTaints} matches no taint, and one that is left out matches all. */
    record Args(
            Optional<Namespaces> namespaces,
            Optional<Selector> labelSelector,
            boolean includePreferNoSchedule,
            List<String> excludedTaints,
            Optional<List<String>> includedTaints)
            implements ScopedArgs {
        Args {
            Validation.checkScope(namespaces, labelSelector);
            Validation.require(
                    excludedTaints.isEmpty() || includedTaints.orElse(List.of()).isEmpty(),
                    "includedTaints",
                    "either includedTaints or excludedTaints can be set, but not both");
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public Args review(Args args, PolicyReview review) {
        if (args.includedTaints().filter(List::isEmpty).isPresent()) {
            review.warn(
                    review.args().get("includedTaints"), "an empty list matches no taint; leave it out to match all");
        }
        return args;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        pass.inTurn(pass.nodes(), node -> {
            if (node.taints().isEmpty()) {
                return;
            }
            for (Pod pod : pass.podsOn(node, args::selects)) {
                PodSpec spec = pod.spec();
                Taint taint = untoleratedTaint(spec, node, args);
                if (taint != null) {
                    pass.evict(pod, () -> "it does not tolerate its node's taint " + taint)
                            .causedBy(node)
                            .towards(other -> untoleratedTaint(spec, other, args) == null);
                }
            }
        });
    }

    private static @Nullable Taint untoleratedTaint(PodSpec spec, Node node, Args args) {
        for (Taint taint : node.taints()) {
            boolean hasCheckedEffect = taint.effect() == Taint.Effect.NO_SCHEDULE
                    || (taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE && args.includePreferNoSchedule());
            if (hasCheckedEffect
                    && !taint.isToleratedBy(spec.tolerations())
                    && !isListed(taint, args.excludedTaints())
                    && args.includedTaints().map(list -> isListed(taint, list)).orElse(true)) {
                return taint;
            }
        }
        return null;
    }

    private static boolean isListed(Taint taint, List<String> entries) {
        return entries.contains(taint.key())
                || (!taint.value().isEmpty() && entries.contains(taint.key() + "=" + taint.value()));
    }
}

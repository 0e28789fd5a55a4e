package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.plugins.descheduler.DescheduleStrategy;
import io.towtank.plugins.descheduler.Pass;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Evicts pods that have Failed. */
final class RemoveFailedPods implements DescheduleStrategy<RemoveFailedPods.Args> {
    private static final long DEFAULT_LIFETIME_SECONDS = 3600;

    record Args(
            Optional<Namespaces> namespaces,
            Optional<Selector> labelSelector,
            List<String> excludeOwnerKinds,
            Optional<Long> minPodLifetimeSeconds,
            List<String> reasons,
            List<Integer> exitCodes,
            boolean includingInitContainers)
            implements Scoped {
        Args {
            Checks.scope(namespaces, labelSelector);
            Checks.notNegative(minPodLifetimeSeconds.orElse(0L), "minPodLifetimeSeconds");
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        long least = args.minPodLifetimeSeconds().orElse(DEFAULT_LIFETIME_SECONDS);
        Predicate<Pod> due = pod -> pod.phase() == Phase.FAILED
                && args.selects(pod)
                && !Pods.hasOwnerOfKind(pod, args.excludeOwnerKinds())
                && failedAsAsked(pod, args)
                && pass.passesFilters(pod)
                && pass.hasCome(Pods.atAge(pod, least));
        Supplier<String> why =
                () -> "it has failed, and is at least " + Durations.format(Times.seconds(least)) + " old";
        pass.inTurn(pass.nodes(), node -> {
            for (Pod pod : pass.allPodsOn(node, due)) {
                pass.evict(pod, why).toRenew();
            }
        });
    }

    private static boolean failedAsAsked(Pod pod, Args args) {
        boolean reason = args.reasons().isEmpty() || isListed(pod.status().reason(), args);
        boolean exitCode = args.exitCodes().isEmpty();
        for (ContainerStatus container : Pods.statuses(pod, args.includingInitContainers())) {
            if (container.state() instanceof ContainerState.Waiting waiting) {
                reason |= isListed(waiting.reason(), args);
            } else if (container.state() instanceof ContainerState.Terminated end) {
                reason |= isListed(end.reason(), args);
                exitCode |= args.exitCodes().contains(end.exitCode());
            }
        }
        return reason && exitCode;
    }

    private static boolean isListed(String reason, Args args) {
        return !reason.isEmpty() && args.reasons().contains(reason);
    }
}

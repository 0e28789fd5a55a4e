package io.towtank.plugins.descheduler.strategies;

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

/** Evicts Failed pods that are old enough, and that match the reasons and exit codes if any are given. */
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
            implements ScopedArgs {
        Args {
            Validation.checkScope(namespaces, labelSelector);
            Validation.checkNotNegative(minPodLifetimeSeconds.orElse(0L), "minPodLifetimeSeconds");
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        long minSeconds = args.minPodLifetimeSeconds().orElse(DEFAULT_LIFETIME_SECONDS);
        Predicate<Pod> evictable = pod -> pod.phase() == Phase.FAILED
                && args.selects(pod)
                && !Pods.hasOwnerOfKind(pod, args.excludeOwnerKinds())
                && matchesReasonAndExitCode(pod, args)
                && pass.passesFilters(pod)
                && pass.hasCome(Pods.timeAtAge(pod, minSeconds));
        Supplier<String> why =
                () -> "it has failed, and is at least " + Durations.format(Times.seconds(minSeconds)) + " old";
        pass.inTurn(pass.nodes(), node -> {
            for (Pod pod : pass.allPodsOn(node, evictable)) {
                pass.evict(pod, why).toRenew();
            }
        });
    }

    private static boolean matchesReasonAndExitCode(Pod pod, Args args) {
        boolean reason = args.reasons().isEmpty() || isListed(pod.status().reason(), args);
        boolean exitCode = args.exitCodes().isEmpty();
        for (ContainerStatus container : Pods.containerStatuses(pod, args.includingInitContainers())) {
            if (container.state() instanceof ContainerState.Waiting waiting) {
                reason |= isListed(waiting.reason(), args);
            } else if (container.state() instanceof ContainerState.Terminated terminated) {
                reason |= isListed(terminated.reason(), args);
                exitCode |= args.exitCodes().contains(terminated.exitCode());
            }
        }
        return reason && exitCode;
    }

    private static boolean isListed(String reason, Args args) {
        return !reason.isEmpty() && args.reasons().contains(reason);
    }
}

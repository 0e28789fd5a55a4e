package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.plugins.descheduler.DescheduleStrategy;
import io.towtank.plugins.descheduler.Pass;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Evicts pods whose containers have restarted too often. On each node, those with the most restarts go first. */
final class RemovePodsHavingTooManyRestarts implements DescheduleStrategy<RemovePodsHavingTooManyRestarts.Args> {
    record Args(
            Optional<Namespaces> namespaces,
            Optional<Selector> labelSelector,
            int podRestartThreshold,
            boolean includingInitContainers,
            List<String> states)
            implements ScopedArgs {
        Args {
            Validation.checkScope(namespaces, labelSelector);
            Validation.require(
                    podRestartThreshold > 0, "podRestartThreshold", "invalid PodsHavingTooManyRestarts threshold");
            Validation.checkStates(states, List.of("CrashLoopBackOff", "Running"));
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        Predicate<Pod> overThreshold = pod -> restarts(pod, args) >= args.podRestartThreshold()
                && args.selects(pod)
                && (args.states().isEmpty() || Pods.hasState(pod, args.states(), args.includingInitContainers()));
        pass.inTurn(pass.nodes(), node -> {
            List<Pod> pods = pass.allPodsOn(node, overThreshold);
            pass.sort(pods, Comparator.comparingLong(pod -> -restarts(pod, args)));
            for (Pod pod : pods) {
                long count = restarts(pod, args);
                int threshold = args.podRestartThreshold();
                pass.evict(pod, () -> "its restarts, " + count + ", reach the threshold of " + threshold)
                        .toRenew();
            }
        });
    }

    private static long restarts(Pod pod, Args args) {
        long sum = 0;
        for (ContainerStatus container : Pods.containerStatuses(pod, args.includingInitContainers())) {
            sum += container.restartCount();
        }
        return sum;
    }
}

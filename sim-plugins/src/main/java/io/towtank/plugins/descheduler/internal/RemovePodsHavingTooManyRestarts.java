package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.plugins.descheduler.DescheduleStrategy;
import io.towtank.plugins.descheduler.Pass;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Evicts pods whose containers have restarted often, on each node the worst first. */
final class RemovePodsHavingTooManyRestarts implements DescheduleStrategy<RemovePodsHavingTooManyRestarts.Args> {
    record Args(
            Optional<Namespaces> namespaces,
            Optional<Selector> labelSelector,
            int podRestartThreshold,
            boolean includingInitContainers,
            List<String> states)
            implements Scoped {
        Args {
            Checks.scope(namespaces, labelSelector);
            Checks.require(
                    podRestartThreshold > 0, "podRestartThreshold", "invalid PodsHavingTooManyRestarts threshold");
            Checks.states(states, List.of("CrashLoopBackOff", "Running"));
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        Predicate<Pod> restless = pod -> restarts(pod, args) >= args.podRestartThreshold()
                && args.selects(pod)
                && (args.states().isEmpty() || Pods.isIn(pod, args.states(), args.includingInitContainers()));
        pass.inTurn(pass.nodes(), node -> {
            List<Pod> pods = pass.allPodsOn(node, restless);
            pass.sort(pods, Comparator.comparingLong(pod -> -restarts(pod, args)));
            for (Pod pod : pods) {
                long count = restarts(pod, args);
                pass.evict(
                                pod,
                                () -> "its restarts, " + count + ", reach the threshold of "
                                        + args.podRestartThreshold())
                        .toRenew();
            }
        });
    }

    private static long restarts(Pod pod, Args args) {
        long sum = 0;
        for (ContainerStatus container : Pods.statuses(pod, args.includingInitContainers())) {
            sum += container.restartCount();
        }
        return sum;
    }
}

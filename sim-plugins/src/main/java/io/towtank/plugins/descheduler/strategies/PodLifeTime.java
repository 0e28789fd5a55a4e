package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Durations;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Times;
import io.towtank.plugins.descheduler.DescheduleStrategy;
import io.towtank.plugins.descheduler.Pass;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Evicts pods that are too old, the oldest first. */
final class PodLifeTime implements DescheduleStrategy<PodLifeTime.Args> {
    private static final List<String> STATES = List.of(
            "ContainerCreating",
            "CrashLoopBackOff",
            "CreateContainerConfigError",
            "CreateContainerError",
            "ErrImagePull",
            "Failed",
            "ImagePullBackOff",
            "InvalidImageName",
            "NodeAffinity",
            "NodeLost",
            "Pending",
            "PodInitializing",
            "Running",
            "Shutdown",
            "Succeeded",
            "UnexpectedAdmissionError",
            "Unknown");

    record Args(
            Optional<Namespaces> namespaces,
            Optional<Selector> labelSelector,
            Optional<Long> maxPodLifeTimeSeconds,
            List<String> states,
            boolean includingInitContainers,
            boolean includingEphemeralContainers)
            implements ScopedArgs {
        Args {
            Validation.require(maxPodLifeTimeSeconds.isPresent(), "", "MaxPodLifeTimeSeconds not set");
            Validation.checkNotNegative(maxPodLifeTimeSeconds.get(), "maxPodLifeTimeSeconds");
            Validation.checkScope(namespaces, labelSelector);
            Validation.checkStates(states, STATES);
        }
    }

    @Override
    public Class<Args> argsType() {
        return Args.class;
    }

    @Override
    public void deschedule(Args args, Pass pass) {
        long maxSeconds = args.maxPodLifeTimeSeconds().orElseThrow();
        // An age is counted in whole seconds, and must be more than the maximum.
        Predicate<Pod> tooOld = pod -> args.selects(pod)
                && isInState(pod, args)
                && pass.passesFilters(pod)
                && pass.hasCome(Pods.timeAtAge(pod, maxSeconds) + Times.SECOND);
        List<Pod> pods = new ArrayList<>();
        pass.nodes().forEach(node -> pods.addAll(pass.allPodsOn(node, tooOld)));
        pass.sort(pods, Comparator.comparingLong(pod -> pod.meta().creationTime()));
        for (Pod pod : pods) {
            pass.evict(pod, () -> "it is older than " + Durations.format(Times.seconds(maxSeconds)))
                    .toRenew();
        }
    }

    private static boolean isInState(Pod pod, Args args) {
        List<String> states = args.states();
        if (states.isEmpty()
                || states.contains(pod.status().reason())
                || Pods.hasState(pod, states, args.includingInitContainers())) {
            return true;
        }
        if (args.includingEphemeralContainers()) {
            for (Fields container : pod.status().other().objects("ephemeralContainerStatuses")) {
                if (states.contains(container.object("state").object("waiting").string("reason", ""))) {
                    return true;
                }
            }
        }
        return false;
    }
}

package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resizes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells what a pod waits for where its status column does not: a volume, a node that is not launched, or a resize. */
final class PodWaits {
    private static final List<String> OF_AUTOSCALERS = List.of("karpenter", "cluster-autoscaler");

    private final Simulation simulation;
    private @Nullable Map<Key<?>, Event> lastObstacles;

    PodWaits(Simulation simulation) {
        this.simulation = simulation;
    }

    /** As in {@code FailedMount: ...}; empty if the pod waits for nothing, or nobody has said for what. */
    Optional<String> of(Pod pod) {
        if (!pod.isActive()) {
            return Optional.empty();
        }
        Condition resize = pod.status().conditions().get(Resizes.PENDING);
        if (resize != null && resize.isTrue()) {
            return Optional.of(EntryDescription.pendingResize(resize));
        }
        if (pod.phase() != Phase.PENDING
                || !EntryDescription.containerProblem(pod).isEmpty()) {
            return Optional.empty();
        }
        return Optional.ofNullable(lastObstacles().get(pod.key()))
                .filter(event -> event.time() >= pod.meta().creationTime())
                .map(event -> (pod.isBound() ? event.reason() : event.source()) + ": "
                        + event.message().strip());
    }

    /** By pod, the last event that tells of an obstacle, unless the pod has got further since. */
    private Map<Key<?>, Event> lastObstacles() {
        if (lastObstacles == null) {
            lastObstacles = new HashMap<>();
            for (Event event : simulation.events()) {
                if (tellsOfObstacle(event)) {
                    lastObstacles.put(event.about(), event);
                } else if (!event.warning() && !event.reason().equals("SandboxChanged")) {
                    lastObstacles.remove(event.about());
                }
            }
        }
        return lastObstacles;
    }

    private static boolean tellsOfObstacle(Event event) {
        return OF_AUTOSCALERS.contains(event.source())
                ? event.warning() || event.reason().equals("NotTriggerScaleUp")
                : event.reason().equals("Pulling")
                        || (event.warning() && !event.reason().equals("FailedScheduling"));
    }
}

package io.towtank.scenarios.report;

import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The history of one pod. */
final class PodHistory {
    /** Ordered from best to worst, so that downsampling keeps the worst. The page refers to them by index. */
    static final List<String> STATES =
            List.of("", "Succeeded", "Serving", "Unscheduled", "Not serving", "Terminating", "Crashing", "Failed");

    private static final int MAX_STATES = 240;

    final Key<Pod> key;
    final String workload;
    final TimeSeries states = new TimeSeries();
    final long createdAt;
    long boundAt;
    boolean serves;

    /** {@code null} until it is bound. */
    @Nullable
    NodeHistory nodeHistory;

    /** The id of the journal entry that removed it. */
    long until = Explainer.NOW;

    PodHistory(Pod pod, long time) {
        Owner owner = pod.meta().controller();
        this.key = pod.key();
        this.workload = owner == null ? "" : owner.name();
        this.createdAt = time;
    }

    void update(@Nullable Pod pod, long time) {
        states.put(time, STATES.indexOf(pod == null ? "" : state(pod)), MAX_STATES);
    }

    private String state(Pod pod) {
        if (pod.isFinished()) {
            // Most containers exit with an error when they are told to stop, which is no failure of theirs.
            return pod.isTerminating() ? "Terminating" : pod.phase() == Phase.SUCCEEDED ? "Succeeded" : "Failed";
        }
        if (pod.isTerminating()) {
            return "Terminating";
        }
        if (serves) {
            return "Serving";
        }
        if (!pod.isBound()) {
            return "Unscheduled";
        }
        return crashes(pod.status().containers()) || crashes(pod.status().initContainers())
                ? "Crashing"
                : "Not serving";
    }

    private static boolean crashes(List<ContainerStatus> containers) {
        for (ContainerStatus container : containers) {
            if (container.state() instanceof ContainerState.Terminated end
                    ? end.exitCode() != 0
                    : container.state() instanceof ContainerState.Waiting && container.lastState() != null) {
                return true;
            }
        }
        return false;
    }
}

package io.towtank.scenarios.report;

import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The past of one pod. */
final class Life {
    /** A later one is worse, and so outlasts the thinning of a {@link Series}. The page knows them by number. */
    static final List<String> STATES =
            List.of("", "Succeeded", "Serving", "Unscheduled", "Not serving", "Terminating", "Crashing", "Failed");

    private static final int MOST_STATES = 240;

    final Key<Pod> key;
    final String workload;
    final Series states = new Series();
    final long createdAt;
    long boundAt;
    boolean serves;

    /** {@code null} until it is bound. */
    @Nullable
    Track track;

    /** The id of the journal entry that removed it. */
    long until = Narrator.NOW;

    Life(Pod pod, long time) {
        Owner owner = pod.meta().controller();
        this.key = pod.key();
        this.workload = owner == null ? "" : owner.name();
        this.createdAt = time;
    }

    void see(@Nullable Pod pod, long time) {
        states.put(time, STATES.indexOf(pod == null ? "" : state(pod)), MOST_STATES);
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

package io.towtank.core.kubelet;

import io.towtank.core.actor.Backoff;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerState.Terminated;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import org.jspecify.annotations.Nullable;

/** The back-off between the runs of one container. */
final class RestartBackoff {
    private static final long RESET = 10 * Times.MINUTE;

    private int restarts;
    private @Nullable Messages messages;

    /** What the container's status and its event say during a wait. */
    record Messages(long delay, String status, String event) {}

    /** The delay soon stops growing, so the many versions of a crashing pod share their texts. */
    Messages messages(long delay, String container, PodWorker worker) {
        if (messages == null || messages.delay() != delay) {
            String pod = worker.logName();
            messages = new Messages(
                    delay,
                    "back-off " + Durations.format(delay) + " restarting failed container=" + container + " pod=" + pod,
                    "Back-off restarting failed container " + container + " in pod " + pod);
        }
        return messages;
    }

    /** Counts a restart after that exit, and returns how long it waits. */
    long after(Terminated exit, Backoff delays) {
        resetAfterLongRun(exit);
        return delays.after(restarts++);
    }

    /**
     * Whether a container that the kubelet has killed starts again at once. The kubelet decides that before the kill,
     * so it measures the back-off from the exit before this one.
     */
    boolean allowsAtOnce(Terminated exit, @Nullable ContainerState before, Backoff delays) {
        resetAfterLongRun(exit);
        if (before instanceof Terminated earlier) {
            if (exit.finishedAt() < earlier.finishedAt() + delays.after(restarts)) {
                return false;
            }
            restarts++;
        }
        return true;
    }

    private void resetAfterLongRun(Terminated exit) {
        restarts = exit.finishedAt() - exit.startedAt() >= RESET ? 0 : restarts;
    }

    void reset() {
        restarts = 0;
    }
}

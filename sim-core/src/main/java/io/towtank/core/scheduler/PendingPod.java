package io.towtank.core.scheduler;

import io.towtank.core.engine.Timer;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pod that is this scheduler's to place, from when it is first seen until it is seen bound or gone: upstream's {@code
 * QueuedPodInfo}.
 */
final class PendingPod {
    final Profile profile;
    Pod pod;

    /** The journal entry that last put it in the queue. */
    long cause;

    long queuedAt;
    long sequence;
    int attempts;
    int rejections;
    int errorsInARow;
    long backoffEnd = Times.NEVER;
    List<PluginInstance> rejectors = List.of();

    /** Whether a pre-enqueue plugin holds it back. */
    boolean gated;

    /** Whether something that may help it came while it waited for a permit. */
    boolean helped;

    long parkedAt;

    /** Ends its parking for the sake of a time-based hint. */
    @Nullable
    Timer timeHint;

    // It has at most one of these, but for a pod that waits for a permit, which has the last two.
    SchedulingQueue.@Nullable Ticket ticket;
    UnschedulablePods.@Nullable Group group;

    @Nullable
    BindingCycle binding;

    PendingPod(Pod pod, Profile profile) {
        this.pod = pod;
        this.profile = profile;
    }
}

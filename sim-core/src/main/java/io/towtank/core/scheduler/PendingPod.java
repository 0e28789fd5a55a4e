package io.towtank.core.scheduler;

import io.towtank.core.engine.Timer;
import io.towtank.core.model.LinkedBag;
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

    // These are copied from the pod, so that retrying it reads less memory.
    int priority;
    boolean isTerminating;

    /** The message that this version's condition is known to have, with the reason Unschedulable and no nomination. */
    @Nullable
    String shownMessage;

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

    /** Whether a queueing hint fired while the pod waited for a permit. */
    boolean hintFired;

    /** Whether the attempt has just ended in a filter's error, which recurs until something changes. */
    boolean errorRepeats;

    /** Tries the pod again after such an error. */
    @Nullable
    Timer errorRetry;

    long unschedulableSince;

    // Its places in its group, and among all unschedulable pods.
    LinkedBag.@Nullable Link<PendingPod> inGroup;
    LinkedBag.@Nullable Link<PendingPod> byAge;

    /** Requeues the pod when a time-based hint is due. */
    @Nullable
    Timer timeHint;

    // At most one of these is set, except that a pod which waits for a permit has the last two.
    SchedulingQueue.@Nullable Entry queueEntry;
    UnschedulablePods.@Nullable Group group;

    @Nullable
    BindingCycle binding;

    private @Nullable PodSignature signature;

    PendingPod(Pod pod, Profile profile) {
        this.pod = pod;
        this.priority = pod.spec().priority();
        this.isTerminating = pod.isTerminating();
        this.profile = profile;
    }

    PodSignature signature() {
        if (signature == null) {
            signature = PodSignature.of(pod);
        }
        return signature;
    }

    /** Takes an equal signature for its own, so that replicas that wait long keep one between them. */
    void share(PodSignature equal) {
        signature = equal;
    }

    /** Takes a new version of the pod. Returns whether its signature has changed. */
    boolean update(Pod next) {
        boolean changed = !signature().describes(next);
        pod = next;
        priority = next.spec().priority();
        isTerminating = next.isTerminating();
        shownMessage = null;
        signature = changed ? null : signature;
        return changed;
    }
}

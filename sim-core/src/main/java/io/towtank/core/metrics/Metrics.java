package io.towtank.core.metrics;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A service that tells what pods and nodes use, as late as the metrics server does. Times are nanoseconds since the epoch.
 *
 * <p>A periodic reader need not poll. After a pass it sleeps until the earliest {@code steadyUntil} of what it has
 * read, or until {@link #onChange} wakes it.
 */
public interface Metrics {
    /** The readings of one pod, for a reader that returns. It holds until {@link Metrics#onChange} names the pod. */
    interface Meter {
        /** As {@link Metrics#usageOf(Pod, String)}, or for an empty name {@link Metrics#usageOf(Pod)}. */
        @Nullable
        Usage usage(String container);

        /** As {@link Metrics#steadyUntil(Pod)}. */
        long steadyUntil();
    }

    Meter meterOf(Pod pod);

    /** The sum over its running containers; {@code null} when none runs, one is too new, or its node is silent. */
    @Nullable
    Usage usageOf(Pod pod);

    /** {@code null} when that container does not run, or its node is silent. */
    @Nullable
    Usage usageOf(Pod pod, String container);

    /** The sum over its running containers; {@code null} when it is silent. */
    @Nullable
    Usage usageOf(Node node);

    /** When the kubelets took the samples of the present readings. */
    long sampleTime();

    /** The span before {@link #sampleTime} over which CPU is averaged. */
    long window();

    /** When the readings are first of a sample from that time or later. */
    long sampledAt(long time);

    /** Until when the pod's reading stays as it is: now at the least, and at most {@code Times.FOREVER}. */
    long steadyUntil(Pod pod);

    /** The same for all pods of a node. */
    long steadyUntil(Node node);

    /**
     * Until when all usage on that node keeps to straight lines, at most {@code Times.FOREVER}. Who reads at each such
     * moment misses no peak.
     */
    long linearUntil(Node node);

    /**
     * Runs the action, as a timer of that actor, whenever some usage leaves the course that {@code steadyUntil} knew: a
     * container starts or stops, a load is shared anew, a node falls silent. Changes at one instant are told once.
     */
    void onChange(ActorContext listener, Runnable action);

    /** As {@link #onChange(ActorContext, Runnable)}, but names the pods, and runs {@code onAny} if it could be any pod. */
    void onChange(ActorContext listener, Consumer<Pod> onPod, Runnable onAny);

    /**
     * Returns the true usage at each moment, for a report. Its warnings go to that reporter, perhaps repeatedly, and not to the
     * run.
     */
    Metrics reportingTo(Reporter reporter);
}

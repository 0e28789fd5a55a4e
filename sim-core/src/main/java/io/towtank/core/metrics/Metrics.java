package io.towtank.core.metrics;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import org.jspecify.annotations.Nullable;

/**
 * A service that tells what pods and nodes use at this moment, as the metrics server does. Times are nanoseconds since the epoch.
 *
 * <p>A periodic reader need not poll. After a pass it sleeps until the earliest {@code steadyUntil} of what it has
 * read, or until {@link #onChange} wakes it.
 */
public interface Metrics {

    /** The sum over its running containers; {@code null} when none runs, or its node is silent. */
    @Nullable
    Usage usageOf(Pod pod);

    /** {@code null} when that container does not run, or its node is silent. */
    @Nullable
    Usage usageOf(Pod pod, String container);

    /** The sum over its running containers; {@code null} when it is silent. */
    @Nullable
    Usage usageOf(Node node);

    /** Until when the pod's usage stays as it is: now, if it is rising or falling, and at most {@code Times.FOREVER}. */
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

    /**
     * Returns the same readings for a report. Their warnings go to that reporter, perhaps repeatedly, and not to the
     * run.
     */
    Metrics reportingTo(Reporter reporter);
}

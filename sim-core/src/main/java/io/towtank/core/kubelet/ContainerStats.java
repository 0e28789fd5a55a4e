package io.towtank.core.kubelet;

import io.towtank.core.model.Container;

/** What a container uses, from as far back as the metrics server looks. Times are nanoseconds since the epoch. */
public interface ContainerStats {
    Container spec();

    /** When the run began that was under way at that time, or {@code Times.NEVER} if there was none. */
    long startedAt(long time);

    /** What it gets, after limits and contention. */
    Usage usageAt(long time);

    /** The end of the straight lines that its usage follows at that time, at most {@code Times.FOREVER}. */
    long linearUntil(long time);

    /** Until when its usage stays as it is at that time, at most {@code Times.FOREVER}. */
    long steadyUntil(long time);
}

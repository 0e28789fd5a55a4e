package io.towtank.core.availability;

import io.towtank.core.journal.Entry;
import io.towtank.core.model.Key;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The availability of one workload or Service, up to this moment. It is down while none of its pods serves though it
 * wants some, from the moment when one first served.
 */
public interface Account {
    /** The workload, as {@link Workloads#of} finds it, or the Service. The object may be gone. */
    Key<?> key();

    String name();

    /**
     * How many pods it wants: none if it is scaled to zero, deleted, complete or suspended. A Service wants as many as
     * the workloads whose pod template it selects; without such a workload, the pods that it selects, and at least one.
     */
    int wanted();

    int serving();

    boolean hasServed();

    /** Whether it has been without a serving pod since one first served, even if it wanted none then. */
    boolean hasStoppedServing();

    /** Whether it is in an outage. One that has never served is not. */
    boolean isDown();

    /** The fewest pods that served while it wanted some, leaving out its first start. */
    int lowest();

    /**
     * The lowest share of its pods that served, from 0 to 1. Starting and growing lower it only if they have not ended
     * by now. It is NaN if it never wanted a pod.
     */
    double lowestShare();

    Duration downtime();

    /** Its outages, oldest first. The last may still go on. */
    List<Outage> outages();

    /** Returns how long fewer pods served than it both wanted and had reached before. This includes its downtime. */
    Duration shortTime();

    /** The entry that first left it short of pods. */
    Optional<Entry> firstLoss();

    /**
     * The share over time, from 0 to 1, of the {@code totalCpu} on its pods that no pod got to serve: for want of serving
     * pods, or beyond their CPU limits. It counts from when a pod first served the load. Without a load it is 0.
     */
    double unservedCpu();

    /** A copy that no longer follows the run. */
    Account snapshot();
}

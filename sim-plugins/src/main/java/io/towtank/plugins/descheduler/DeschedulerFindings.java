package io.towtank.plugins.descheduler;

import java.util.List;

/**
 * The descheduler's findings so far, available as {@code simulation.service(DeschedulerFindings.class)}.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface DeschedulerFindings {
    /** The loops, in the order in which they were recognized, each workload and strategy once. */
    List<EvictionLoop> loops();

    /** What a dry run would have evicted, in order, each pod once. */
    List<DryRunEviction> wouldEvict();
}

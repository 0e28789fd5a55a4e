package io.towtank.plugins.descheduler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;

/** A pod that a dry run would have evicted. Instances are compared by value. */
public sealed interface DryRunEviction permits Findings.WouldEvict {
    /** The time of the first pass that picked the pod, in nanoseconds since the epoch. */
    long time();

    Key<Pod> pod();

    String node();

    String profile();

    String strategy();

    /** The strategy's reason, in words that may change between versions. */
    String why();
}

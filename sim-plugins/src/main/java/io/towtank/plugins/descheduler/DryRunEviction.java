package io.towtank.plugins.descheduler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;

/** A pod that a dry run would have evicted. Two are equal if all that they tell is. */
public sealed interface DryRunEviction permits Findings.WouldEvict {
    /** Of the first pass that would have, in nanoseconds since the epoch. */
    long time();

    /** The pod, which may be gone by now. */
    Key<Pod> pod();

    /** The name of the node that it was on. */
    String node();

    /** The name of the policy's profile. */
    String profile();

    /** The name of the strategy that picked it. */
    String strategy();

    /** The strategy's reason, in words that may change between versions. */
    String why();
}

package io.towtank.plugins.descheduler;

import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;

/**
 * A pod that a dry run would have evicted.
 *
 * @param time of the first pass that would have, in nanoseconds since the epoch
 */
public record DryRunEviction(long time, Key<Pod> pod, String node, String profile, String strategy, String why) {}

package io.towtank.plugins.descheduler;

import io.towtank.core.model.Key;
import java.util.Optional;

/**
 * A workload whose pods a strategy evicts pass after pass, to no effect.
 *
 * @param time when it was recognized, in nanoseconds since the epoch
 * @param workload the pods' controller, or the Deployment of a ReplicaSet
 * @param schedulerPlugin the filter or score that kept the replacements from where the strategy wants them, if one did
 * @param message the warning that it earned
 */
public record EvictionLoop(
        long time, Key<?> workload, String strategy, Optional<String> schedulerPlugin, String message) {}

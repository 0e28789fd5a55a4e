package io.towtank.plugins.descheduler;

import io.towtank.core.model.Key;
import java.util.Optional;

/** A workload whose pods a strategy evicts pass after pass, to no effect. Instances are compared by value. */
public sealed interface EvictionLoop permits Findings.Loop {
    /** When it was recognized, in nanoseconds since the epoch. */
    long time();

    /** The pods' controller, or the Deployment of a ReplicaSet. */
    Key<?> workload();

    String strategy();

    /** The filter or score that kept the replacements from where the strategy wants them, if one did. */
    Optional<String> schedulerPlugin();

    String message();
}

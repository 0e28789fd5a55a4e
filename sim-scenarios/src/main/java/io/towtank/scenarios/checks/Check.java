package io.towtank.scenarios.checks;

import io.towtank.scenarios.targets.Roster;

/** A statement about the cluster. It keeps no state, so it serves any number of runs at once. */
public interface Check {
    /** What must hold, as in {@code at least 2 pods with app=web}. */
    String expected();

    /** Whether only an excess can fail it. */
    default boolean isUpperBound() {
        return false;
    }

    /** Starts to follow one run, from its present state. Refuses what names something that cannot exist. */
    Probe probe(Roster roster, Subscription subscription);
}

package io.towtank.core.scheduler;

import io.towtank.core.actor.Extension;

/** Hears of every scheduling attempt, in order. Listening costs time, but changes nothing in the run. */
@FunctionalInterface
public interface DecisionListener extends Extension {
    /** Called at the end of the attempt, before the pod is bound. */
    void decided(Decision decision);
}

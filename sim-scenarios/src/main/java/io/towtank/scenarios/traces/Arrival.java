package io.towtank.scenarios.traces;

import io.towtank.core.model.Pod;
import io.towtank.core.model.Position;

/**
 * One pod to come. Times count from time 0.
 *
 * @param runFor how long it runs once it has started, or {@link #FOR_EVER}
 * @param until when it is deleted, whether or not it has started, or {@link #FOR_EVER}
 */
record Arrival(long at, long runFor, long until, String name, Pod model, Position position) {
    static final long FOR_EVER = -1;

    Arrival earlierBy(long span) {
        return new Arrival(at - span, runFor, until == FOR_EVER ? until : until - span, name, model, position);
    }
}

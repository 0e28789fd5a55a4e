package io.towtank.core.journal;

import io.towtank.core.model.Key;
import io.towtank.core.model.Times;
import java.time.Instant;

/** One thing that happened. */
public sealed interface Entry permits Change, Event, Note {
    /** Counts from 1, in order of happening. */
    long id();

    /** In nanoseconds since the epoch. */
    long time();

    /** Its {@link #time()} on the virtual wall clock. */
    default Instant instant() {
        return Times.toInstant(time());
    }

    /** The name of the actor that did it. */
    String actor();

    /** The id of the entry that this one answers, or 0. */
    long cause();

    /** The object that it concerns. */
    Key<?> about();
}

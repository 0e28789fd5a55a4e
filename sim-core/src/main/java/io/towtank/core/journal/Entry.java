package io.towtank.core.journal;

import io.towtank.core.model.Key;
import io.towtank.core.model.Times;
import java.time.Instant;

/** One thing that happened. The journal makes entries; their constructors serve to test code that reads them. */
public abstract sealed class Entry permits Change, Event, Note {
    private final long id;
    private final long time;
    private final String actor;
    private final long cause;

    Entry(long id, long time, String actor, long cause) {
        this.id = id;
        this.time = time;
        this.actor = actor;
        this.cause = cause;
    }

    /** Counts from 1, in order of happening. */
    public final long id() {
        return id;
    }

    public final long time() {
        return time;
    }

    public final Instant instant() {
        return Times.toInstant(time);
    }

    public final String actor() {
        return actor;
    }

    /** The id of the entry that this one answers, or 0. */
    public final long cause() {
        return cause;
    }

    public abstract Key<?> about();
}

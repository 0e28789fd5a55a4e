package io.towtank.core.journal;

import io.towtank.core.model.Key;
import java.util.function.Supplier;

/** Something that an actor did or saw, which the API does not show: a static pod's file, a container's exit, a step. */
public final class Note implements Entry {
    private final long id;
    private final long time;
    private final String actor;
    private final long cause;
    private final Key<?> about;
    private final Supplier<String> message;

    /** The journal makes entries; this is for testing code that reads them. The message is made each time it is read. */
    public Note(long id, long time, String actor, long cause, Key<?> about, Supplier<String> message) {
        this.id = id;
        this.time = time;
        this.actor = actor;
        this.cause = cause;
        this.about = about;
        this.message = message;
    }

    @Override
    public long id() {
        return id;
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public String actor() {
        return actor;
    }

    @Override
    public long cause() {
        return cause;
    }

    @Override
    public Key<?> about() {
        return about;
    }

    /** A phrase for people, whose wording may change. */
    public String message() {
        return message.get();
    }

    @Override
    public String toString() {
        return about + ": " + message();
    }
}

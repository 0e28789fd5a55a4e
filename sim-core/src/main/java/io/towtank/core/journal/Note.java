package io.towtank.core.journal;

import io.towtank.core.model.Key;
import java.util.function.Supplier;

/** Something that an actor did or saw, which the API does not show: a static pod's file, a container's exit, a step. */
public final class Note extends Entry {
    private final Key<?> about;
    private final Supplier<String> message;

    public Note(long id, long time, String actor, long cause, Key<?> about, Supplier<String> message) {
        super(id, time, actor, cause);
        this.about = about;
        this.message = message;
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

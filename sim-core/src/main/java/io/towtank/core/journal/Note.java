package io.towtank.core.journal;

import io.towtank.core.model.Key;
import java.util.function.Supplier;

/**
 * Something that an actor did or saw, which the API does not show: a static pod's file, a container's exit, a step.
 *
 * @param text makes the message, only when somebody reads it
 */
public record Note(long id, long time, String actor, long cause, Key<?> about, Supplier<String> text) implements Entry {
    public String message() {
        return text.get();
    }
}

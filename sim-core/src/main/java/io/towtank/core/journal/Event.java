package io.towtank.core.journal;

import io.towtank.core.model.Key;
import java.util.function.Supplier;

/** One emission of a Kubernetes event. Repeats are entries of their own, and are not counted up. */
public final class Event extends Entry {
    private final Key<?> about;
    private final boolean warning;
    private final String reason;
    private final String source;
    private final Supplier<String> message;

    public Event(
            long id,
            long time,
            String actor,
            long cause,
            Key<?> about,
            boolean warning,
            String reason,
            String source,
            Supplier<String> message) {
        super(id, time, actor, cause);
        this.about = about;
        this.warning = warning;
        this.reason = reason;
        this.source = source;
        this.message = message;
    }

    @Override
    public Key<?> about() {
        return about;
    }

    public boolean warning() {
        return warning;
    }

    public String reason() {
        return reason;
    }

    public String source() {
        return source;
    }

    public String type() {
        return warning ? "Warning" : "Normal";
    }

    public String message() {
        return message.get();
    }

    @Override
    public String toString() {
        return type() + " " + reason + " " + about + ": " + message();
    }
}

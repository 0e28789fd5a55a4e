package io.towtank.core.journal;

import io.towtank.core.model.Key;
import java.util.function.Supplier;

/**
 * One emission of a Kubernetes event.
 *
 * @param source the component that reports it, such as {@code kubelet}
 * @param text makes the message, only when somebody reads it
 */
public record Event(
        long id,
        long time,
        String actor,
        long cause,
        Key<?> about,
        boolean warning,
        String reason,
        String source,
        Supplier<String> text)
        implements Entry {

    /** {@code Normal} or {@code Warning}. */
    public String type() {
        return warning ? "Warning" : "Normal";
    }

    public String message() {
        return text.get();
    }
}

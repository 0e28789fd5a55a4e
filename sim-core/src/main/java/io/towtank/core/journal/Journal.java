package io.towtank.core.journal;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The record of a run. It retains the latest entries, events and removals up to a limit for each; subscribers and the
 * digest see everything.
 */
public interface Journal {
    List<Entry> entries();

    @Nullable
    Entry entry(long id);

    List<Event> events();

    List<Change> removals();

    long lastId();

    long droppedEvents();

    long droppedRemovals();

    /** A hash of all that has happened, as 16 hexadecimal digits. */
    String digest();

    /** Shows each entry from now on to the listener, as it happens. The listener must not write to the API. */
    void subscribe(Consumer<Entry> listener);
}

package io.towtank.core.journal;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The record of a run. It retains the latest entries, events and removals up to a limit for each; subscribers and the
 * digest see everything.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface Journal {
    /** The retained entries, oldest first. */
    List<Entry> entries();

    /** The entry with that id, if it is still retained. */
    @Nullable
    Entry entry(long id);

    /** The retained Kubernetes events, oldest first. */
    List<Event> events();

    /** The retained removals of pods and nodes, oldest first. */
    List<Change> removals();

    long lastId();

    /** How many of the oldest events are no longer retained. */
    long droppedEvents();

    /** How many of the oldest removals are no longer retained. */
    long droppedRemovals();

    /** A hash of all that has happened, as 16 hexadecimal digits. */
    String digest();

    /** Shows each entry from now on to the listener, as it happens. The listener must not write to the API. */
    void subscribe(Consumer<Entry> listener);
}

package io.towtank.core.journal.recorder;

import io.towtank.core.engine.Rng;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.Journal;
import io.towtank.core.journal.Note;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the journal. Each entry takes its time, actor and cause from the loop. */
public final class Recorder implements Journal {
    private static final long ENTRY_BYTES = 128;

    private final EventLoop loop;
    private final Ring<Entry> entries;
    private final Ring<Event> events;
    private final Ring<Change> removals;
    private final List<Consumer<Entry>> listeners = new ArrayList<>();
    private long lastId;
    private long digest;
    private boolean limitsBytes;

    public Recorder(EventLoop loop, int limit) {
        this.loop = loop;
        this.entries = new Ring<>(limit);
        this.events = new Ring<>(limit);
        this.removals = new Ring<>(Math.max(1, limit / 2));
    }

    /** From now on, the entries, the events and the removals each hold at most about that many bytes. */
    public void limitBytes(long bytes) {
        limitsBytes = true;
        entries.limitBytes(bytes, entry -> entry instanceof Change change ? Footprint.heldBy(change) : ENTRY_BYTES);
        events.limitBytes(bytes, event -> ENTRY_BYTES + Footprint.of(event.message()));
        removals.limitBytes(bytes, Footprint::heldBy);
    }

    /** The entry for a write, which is not recorded until {@link #record(Change)}. Its id is {@code lastId() + 1}. */
    public Change change(@Nullable ApiObject before, ApiObject object, boolean removed) {
        return new Change(lastId + 1, loop.now(), loop.current().name(), loop.cause(), before, object, removed);
    }

    public void record(Change change) {
        if (change.removed() && !(change.object() instanceof Unstructured)) {
            removals.add(change);
        }
        append(change, change.removed() ? -1 : change.object().hashCode());
    }

    public void event(Key<?> about, boolean warning, String reason, String source, Supplier<String> message) {
        Objects.requireNonNull(about, "an event needs the key of the object that it is about");
        Event event = new Event(
                lastId + 1,
                loop.now(),
                loop.current().name(),
                loop.cause(),
                about,
                warning,
                reason,
                source,
                limitsBytes ? worded(message) : message);
        events.add(event);
        append(event, reason.hashCode());
    }

    /** A lazy message may retain whole objects, and events are kept longer than other entries. */
    private static Supplier<String> worded(Supplier<String> message) {
        String text = message.get();
        return () -> text;
    }

    /** Records a note, and makes it the cause of what the running code does next. */
    public void note(Key<?> about, Supplier<String> message) {
        Objects.requireNonNull(about, "a note needs the key of the object that it is about");
        Note note = new Note(lastId + 1, loop.now(), loop.current().name(), loop.cause(), about, message);
        append(note, 0);
        loop.setCause(note.id());
    }

    private void append(Entry entry, int content) {
        lastId++;
        entries.add(entry);
        digest = Rng.mix(Rng.mix(digest + entry.time()) + ((long) entry.about().hashCode() << 32) + content);
        for (int i = 0; i < listeners.size(); i++) {
            listeners.get(i).accept(entry);
        }
    }

    @Override
    public List<Entry> entries() {
        return entries.toList();
    }

    @Override
    public @Nullable Entry entry(long id) {
        return entries.get(id - 1);
    }

    @Override
    public List<Event> events() {
        return events.toList();
    }

    @Override
    public List<Change> removals() {
        return removals.toList();
    }

    @Override
    public long lastId() {
        return lastId;
    }

    @Override
    public long droppedEvents() {
        return events.dropped();
    }

    @Override
    public long droppedRemovals() {
        return removals.dropped();
    }

    @Override
    public String digest() {
        return HexFormat.of().toHexDigits(digest);
    }

    @Override
    public void subscribe(Consumer<Entry> listener) {
        listeners.add(listener);
    }
}

package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.journal.recorder.Footprint;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.scenarios.server.clock.ClockGate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Follows the journal: it keeps the latest changes of each kind for watches that start in the past, and tells watchers. */
public final class WatchCache {
    private static final int CHANGES_OF_A_KIND = 10_000;
    private static final int MOST_WATCHES = 10_000;
    private static final long LONGEST_WATCH_SECONDS = 3600;

    private final Storage storage;
    private final ClockGate gate;
    private final long firstVersion;
    private final Map<Kind<?>, Channel> channels = new LinkedHashMap<>();
    private final List<Consumer<Change>> listeners = new ArrayList<>();
    private long keptBytes;
    private long passedBytes;
    private boolean closed;

    private record Kept(Change change, long bytes) {}

    private static final class Channel {
        final Deque<Kept> history = new ArrayDeque<>();
        final List<Watcher> watchers = new ArrayList<>();
        long forgottenUpTo;
        long bytes;
    }

    public WatchCache(Storage storage, ClockGate gate) {
        this.storage = storage;
        this.gate = gate;
        this.firstVersion = storage.version();
        storage.journal().subscribe(this::observe);
        gate.waitFor(() -> watchers().stream().anyMatch(Watcher::isBehind));
    }

    void subscribe(Consumer<Change> listener) {
        listeners.add(listener);
    }

    /** The bytes of all the versions that have been replaced or deleted since the server started. */
    long passedBytes() {
        return passedBytes;
    }

    Watcher watch(ApiRequest request, OutputFormat format, Filter filter) {
        if (watchers().size() >= MOST_WATCHES) {
            throw new ApiException(429, "TooManyRequests", "there are more watches than the limit of " + MOST_WATCHES);
        }
        long from = request.number("resourceVersion");
        long seconds = request.number("timeoutSeconds");
        long lifetime = Times.seconds(seconds == 0 ? LONGEST_WATCH_SECONDS : Math.min(seconds, LONGEST_WATCH_SECONDS));
        Watcher watcher = new Watcher(format, filter, request.flag("allowWatchBookmarks"), lifetime);
        Channel channel = channel(watcher.kind());
        long oldest = Math.max(firstVersion, channel.forgottenUpTo);
        boolean streamedList = request.flag("sendInitialEvents");
        if (from > storage.version()) {
            watcher.fail(Statuses.of(Statuses.tooNew(from, storage.version())));
        } else if (streamedList
                || (from == 0 && request.parameter("sendInitialEvents").isEmpty())) {
            storage.list(watcher.kind(), filter).forEach(object -> watcher.tell("ADDED", object, storage.now()));
            if (streamedList) {
                watcher.bookmark(storage.version(), Fields.of("k8s.io/initial-events-end", "true"));
            }
        } else if (from > 0 && from < oldest) {
            watcher.fail(Statuses.of(Statuses.tooOld(from, oldest)));
        } else if (from > 0) {
            channel.history.stream()
                    .filter(kept -> kept.change().id() > from)
                    .forEach(kept -> watcher.offer(kept.change(), kept.bytes()));
        }
        channel.watchers.add(watcher);
        return watcher;
    }

    /** Ends the watches of a kind that is no longer served. */
    void endWatches(Kind<?> kind) {
        channel(kind).watchers.forEach(Watcher::end);
    }

    /** Sends bookmarks, ends the watches whose time is up, and drops those that are not read. */
    public void sweep() {
        gate.pass(() -> {
            channels.values()
                    .forEach(channel -> channel.watchers.removeIf(
                            watcher -> watcher.sweep(storage.version(), storage.world()::warn)));
            return true;
        });
    }

    public void close() {
        gate.pass(() -> {
            watchers().forEach(Watcher::drop);
            channels.clear();
            closed = true;
            return true;
        });
    }

    private List<Watcher> watchers() {
        return channels.values().stream()
                .flatMap(channel -> channel.watchers.stream())
                .toList();
    }

    private Channel channel(Kind<?> kind) {
        return channels.computeIfAbsent(kind, absent -> new Channel());
    }

    private void observe(Entry entry) {
        if (!closed && entry instanceof Change change) {
            publish(change);
        } else if (!closed && entry instanceof Event event) {
            publish(storage.events().add(event));
        }
    }

    private void forgetOldest(Channel channel) {
        Kept oldest = channel.history.remove();
        channel.forgottenUpTo = oldest.change().id();
        channel.bytes -= oldest.bytes();
        keptBytes -= oldest.bytes();
    }

    private void publish(Change change) {
        Channel channel = channel(change.object().kind());
        long bytes = Footprint.heldBy(change);
        channel.history.add(new Kept(change, bytes));
        channel.bytes += bytes;
        keptBytes += bytes;
        passedBytes += bytes;
        if (channel.history.size() > CHANGES_OF_A_KIND) {
            forgetOldest(channel);
        }
        while (keptBytes > Storage.HISTORY_BYTES) {
            // A flood of one kind leaves the history of the others alone.
            forgetOldest(Collections.max(channels.values(), Comparator.comparingLong(each -> each.bytes)));
        }
        for (Watcher watcher : channel.watchers) {
            if (watcher.offer(change, bytes)) {
                gate.noteTraffic();
            }
        }
        listeners.forEach(listener -> listener.accept(change));
    }
}

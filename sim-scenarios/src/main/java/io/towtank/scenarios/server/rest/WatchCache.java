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

/** Dispatches the journal's changes to watchers, and keeps the latest for watches from an older resourceVersion. */
public final class WatchCache {
    private static final int MAX_CHANGES_PER_KIND = 10_000;
    private static final int MAX_WATCHES = 10_000;
    private static final long MAX_TIMEOUT_SECONDS = 3600;

    private final Storage storage;
    private final ClockGate gate;
    private final long firstVersion;
    private final Map<Kind<?>, KindCache> caches = new LinkedHashMap<>();
    private final List<Consumer<Change>> listeners = new ArrayList<>();
    private long cachedBytes;
    private long supersededBytes;
    private boolean closed;

    private record CachedChange(Change change, long bytes) {}

    private static final class KindCache {
        final Deque<CachedChange> history = new ArrayDeque<>();
        final List<Watcher> watchers = new ArrayList<>();
        long lastEvictedVersion;
        long bytes;
    }

    public WatchCache(Storage storage, ClockGate gate) {
        this.storage = storage;
        this.gate = gate;
        this.firstVersion = storage.version();
        storage.journal().subscribe(this::observe);
        gate.setWatchBacklogCheck(() -> watchers().stream().anyMatch(Watcher::isBehind));
    }

    void subscribe(Consumer<Change> listener) {
        listeners.add(listener);
    }

    /** The bytes of all the versions that have been replaced or deleted since the server started. */
    long supersededBytes() {
        return supersededBytes;
    }

    Watcher watch(ApiRequest request, OutputFormat format, Filter filter) {
        gate.recordWatch(request.userAgent(), !Permission.of(request).name().isEmpty());
        caches.values().forEach(cache -> cache.watchers.removeIf(Watcher::isClosed));
        if (watchers().size() >= MAX_WATCHES) {
            throw new ApiException(429, "TooManyRequests", "there are more watches than the limit of " + MAX_WATCHES);
        }
        long from = request.number("resourceVersion");
        long seconds = request.number("timeoutSeconds");
        long timeout = Times.seconds(seconds == 0 ? MAX_TIMEOUT_SECONDS : Math.min(seconds, MAX_TIMEOUT_SECONDS));
        Watcher watcher = new Watcher(format, filter, request.flag("allowWatchBookmarks"), timeout);
        KindCache cache = cache(watcher.kind());
        long oldest = Math.max(firstVersion, cache.lastEvictedVersion);
        boolean watchList = request.flag("sendInitialEvents");
        if (from > storage.version()) {
            watcher.fail(Statuses.of(Statuses.tooLargeResourceVersion(from, storage.version())));
        } else if (watchList
                || (from == 0 && request.parameter("sendInitialEvents").isEmpty())) {
            storage.list(watcher.kind(), filter).forEach(object -> watcher.enqueue("ADDED", object, storage.now()));
            if (watchList) {
                watcher.bookmark(storage.version(), Fields.of("k8s.io/initial-events-end", "true"));
            }
        } else if (from > 0 && from < oldest) {
            watcher.fail(Statuses.of(Statuses.tooOldResourceVersion(from, oldest)));
        } else if (from > 0) {
            cache.history.stream()
                    .filter(cached -> cached.change().id() > from)
                    .forEach(cached -> watcher.offer(cached.change(), cached.bytes()));
        }
        cache.watchers.add(watcher);
        return watcher;
    }

    /** Ends the watches of a kind that is no longer served. */
    void endWatches(Kind<?> kind) {
        cache(kind).watchers.forEach(Watcher::end);
    }

    /** Sends bookmarks, ends the watches whose time is up, and drops those that are not read. */
    public void sweep() {
        gate.run(() -> caches.values()
                .forEach(cache ->
                        cache.watchers.removeIf(watcher -> watcher.sweep(storage.version(), storage.world()::warn))));
    }

    public void close() {
        gate.run(() -> {
            watchers().forEach(Watcher::drop);
            caches.clear();
            closed = true;
        });
    }

    private List<Watcher> watchers() {
        return caches.values().stream()
                .flatMap(cache -> cache.watchers.stream())
                .toList();
    }

    private KindCache cache(Kind<?> kind) {
        return caches.computeIfAbsent(kind, absent -> new KindCache());
    }

    private void observe(Entry entry) {
        if (!closed && entry instanceof Change change) {
            publish(change);
        } else if (!closed && entry instanceof Event event) {
            publish(storage.events().add(event));
        }
    }

    private void evictOldest(KindCache cache) {
        CachedChange oldest = cache.history.remove();
        cache.lastEvictedVersion = oldest.change().id();
        cache.bytes -= oldest.bytes();
        cachedBytes -= oldest.bytes();
    }

    private void publish(Change change) {
        KindCache cache = cache(change.object().kind());
        long bytes = Footprint.heldBy(change);
        cache.history.add(new CachedChange(change, bytes));
        cache.bytes += bytes;
        cachedBytes += bytes;
        supersededBytes += bytes;
        if (cache.history.size() > MAX_CHANGES_PER_KIND) {
            evictOldest(cache);
        }
        while (cachedBytes > Storage.MAX_HISTORY_BYTES) {
            // Evicting from the largest cache keeps one busy kind from expiring the watches of the others.
            evictOldest(Collections.max(caches.values(), Comparator.comparingLong(each -> each.bytes)));
        }
        for (Watcher watcher : cache.watchers) {
            if (watcher.offer(change, bytes)) {
                gate.recordActivity();
            }
        }
        listeners.forEach(listener -> listener.accept(change));
    }
}

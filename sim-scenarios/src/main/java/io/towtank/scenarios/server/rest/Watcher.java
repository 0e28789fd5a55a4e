package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.journal.Change;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.scenarios.server.types.RequiredFields;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One client's watch. The simulation's thread only queues its events; other threads turn them into text and write them,
 * one batch at a time, so a client that does not read blocks nothing.
 */
public final class Watcher {
    private static final int MAX_BATCH_EVENTS = 64;
    private static final int MAX_BATCH_CHARACTERS = 1 << 20;
    private static final int MAX_BACKLOG_EVENTS = 500_000;

    /** This leaves room for a replay of the whole watch cache, and as many bytes of new events. */
    private static final long MAX_BACKLOG_BYTES = 2 * Storage.MAX_HISTORY_BYTES;

    /** A client that takes longer than this over a batch no longer holds the clock. */
    private static final long HOLD_TIMEOUT = 2 * Times.SECOND;

    /** A client that takes longer than this over a batch is dropped. */
    private static final long WRITE_TIMEOUT = 5 * Times.SECOND;

    private static final long BOOKMARK_INTERVAL = 30 * Times.SECOND;

    /** The connection to the client. It completes each {@code send} by calling {@link Watcher#sent} or {@link Watcher#drop}. */
    public interface Sink {
        void send(List<String> events);

        void finish();

        void abort();
    }

    private record Queued(Supplier<Fields> event, long bytes) {}

    private final OutputFormat format;
    private final Filter filter;
    private final boolean bookmarks;
    private final long deadline;
    private final Queue<Queued> queue = new ArrayDeque<>();
    private long queuedBytes;
    private @Nullable Sink sink;
    private @Nullable Executor executor;
    private boolean writing = true;
    private boolean ending;
    private boolean closed;
    private boolean awaitsPong;
    private long writingSince = System.nanoTime();
    private long pingSentAt;
    private long lastBookmark = writingSince;

    Watcher(OutputFormat format, Filter filter, boolean bookmarks, long timeout) {
        this.format = format;
        this.filter = filter;
        this.bookmarks = bookmarks;
        this.deadline = writingSince + timeout;
    }

    Kind<?> kind() {
        return format.resource().kind();
    }

    /** Queues an event if the change matches the watch's selectors, and returns whether it does. */
    boolean offer(Change change, long bytes) {
        ApiObject before = change.before();
        boolean matched = before != null && filter.matches(before);
        if (!change.removed() && filter.matches(change.object())) {
            enqueue(matched ? "MODIFIED" : "ADDED", change.object(), change.time(), bytes);
            return true;
        }
        if (before != null && matched) {
            ApiObject last = change.removed() && before instanceof Pod
                    ? change.object()
                    : before.withMeta(
                            before.meta().withVersion(change.id(), before.meta().generation()));
            enqueue("DELETED", last, change.time(), bytes);
        }
        return matched;
    }

    void enqueue(String type, ApiObject object, long now) {
        enqueue(type, object, now, 0);
    }

    private synchronized void enqueue(String type, ApiObject object, long now, long bytes) {
        if (!ending && queuedBytes + bytes > MAX_BACKLOG_BYTES) {
            queue.clear();
            fail(Statuses.of(
                    new ApiException(410, "Expired", "too old resource version: the watch fell too far behind")));
        }
        add(() -> Fields.of("type", type, "object", RequiredFields.added(format.object(object, now))), bytes);
    }

    void bookmark(long version, Fields annotations) {
        Fields metadata =
                Fields.of("resourceVersion", Long.toString(version)).withUnlessZero("annotations", annotations);
        add(() -> Fields.of("type", "BOOKMARK", "object", RequiredFields.added(format.envelope(metadata))), 0);
    }

    void fail(Fields status) {
        add(() -> Fields.of("type", "ERROR", "object", status), 0);
        end();
    }

    /** Ends the watch once the client has what is queued. */
    synchronized void end() {
        ending = true;
        scheduleWrite();
    }

    /** Sends a bookmark or ends the watch when one is due by the wall clock. Returns whether the watch is closed. */
    boolean sweep(long version, Consumer<String> warnings) {
        long now = System.nanoTime();
        boolean stuck;
        synchronized (this) {
            stuck = !closed && ((writing && now - writingSince > WRITE_TIMEOUT) || queue.size() > MAX_BACKLOG_EVENTS);
            boolean expired = now - deadline >= 0;
            if (bookmarks && (expired || now - lastBookmark > BOOKMARK_INTERVAL)) {
                lastBookmark = now;
                bookmark(version, Fields.EMPTY);
            }
            if (expired) {
                end();
            }
        }
        if (stuck) {
            drop();
            warnings.accept("a client's watch of " + kind() + " was dropped, since the client did not read it");
        }
        return isClosed();
    }

    synchronized boolean isBehind() {
        long now = System.nanoTime();
        return !closed && (awaitsPong ? now - pingSentAt < HOLD_TIMEOUT : writing && now - writingSince < HOLD_TIMEOUT);
    }

    public void attach(Executor writerThreads, Sink target) {
        boolean alreadyClosed;
        synchronized (this) {
            executor = writerThreads;
            sink = target;
            alreadyClosed = closed;
        }
        if (alreadyClosed) {
            target.abort();
        } else {
            // The client waits for the response to begin, whether or not there is an event.
            target.send(List.of());
        }
    }

    public synchronized void sent() {
        writing = false;
        if (!queue.isEmpty() || ending) {
            scheduleWrite();
        }
    }

    public synchronized void awaitPong() {
        pingSentAt = awaitsPong ? pingSentAt : System.nanoTime();
        awaitsPong = true;
    }

    public synchronized void pongReceived() {
        awaitsPong = false;
    }

    /** Cuts the connection. */
    public void drop() {
        Sink target = markClosed();
        if (target != null) {
            target.abort();
        }
    }

    /** Returns the sink to the first caller only, who must close it. */
    public synchronized @Nullable Sink markClosed() {
        Sink target = closed ? null : sink;
        closed = true;
        queue.clear();
        return target;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    private synchronized void add(Supplier<Fields> event, long bytes) {
        if (!ending && !closed) {
            queue.add(new Queued(event, bytes));
            queuedBytes += bytes;
            scheduleWrite();
        }
    }

    private void scheduleWrite() {
        if (!writing && !closed && executor != null) {
            writing = true;
            writingSince = System.nanoTime();
            try {
                executor.execute(this::write);
            } catch (RejectedExecutionException serverHasStopped) {
                closed = true;
            }
        }
    }

    private synchronized @Nullable Queued next() {
        Queued next = queue.poll();
        queuedBytes -= next == null ? 0 : next.bytes();
        return next;
    }

    private void write() {
        List<String> batch = new ArrayList<>();
        int characters = 0;
        while (batch.size() < MAX_BATCH_EVENTS && characters < MAX_BATCH_CHARACTERS) {
            Queued next = next();
            if (next == null) {
                break;
            }
            String text = Json.text(next.event().get());
            batch.add(text);
            characters += text.length();
        }
        Sink target;
        synchronized (this) {
            target = batch.isEmpty() ? markClosed() : closed ? null : sink;
        }
        if (target != null && batch.isEmpty()) {
            target.finish();
        } else if (target != null) {
            target.send(batch);
        }
    }
}

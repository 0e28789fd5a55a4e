package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.journal.Change;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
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
    private static final int BATCH = 64;
    private static final int BATCH_CHARACTERS = 1 << 20;
    private static final int LONGEST_BACKLOG = 500_000;

    /** A watch may begin with the whole history, and still fall behind by as much again. */
    private static final long BACKLOG_BYTES = 2 * Storage.HISTORY_BYTES;

    /** A client that takes longer than this over a batch no longer holds the clock. */
    private static final long SLOW = 2 * Times.SECOND;

    /** One that takes longer than this is dropped. */
    private static final long STUCK = 5 * Times.SECOND;

    private static final long BETWEEN_BOOKMARKS = 30 * Times.SECOND;

    /** Where events go. Each {@code send} is answered by {@link Watcher#sent} or {@link Watcher#drop}. */
    public interface Sink {
        void send(List<String> events);

        void finish();

        void abort();
    }

    private record Queued(Supplier<Fields> event, long bytes) {}

    private final OutputFormat format;
    private final Filter filter;
    private final boolean bookmarks;
    private final long endsAt;
    private final Queue<Queued> queue = new ArrayDeque<>();
    private long queuedBytes;
    private @Nullable Sink sink;
    private @Nullable Executor executor;
    private boolean writing = true;
    private boolean ending;
    private boolean over;
    private boolean awaitsReceipt;
    private long writingSince = System.nanoTime();
    private long awaitingSince;
    private long lastBookmark = writingSince;

    Watcher(OutputFormat format, Filter filter, boolean bookmarks, long lifetime) {
        this.format = format;
        this.filter = filter;
        this.bookmarks = bookmarks;
        this.endsAt = writingSince + lifetime;
    }

    Kind<?> kind() {
        return format.resource().kind();
    }

    /** Tells the client of the change if it is concerned, and gives whether it is. */
    boolean offer(Change change, long bytes) {
        ApiObject before = change.before();
        boolean matched = before != null && filter.matches(before);
        if (!change.removed() && filter.matches(change.object())) {
            tell(matched ? "MODIFIED" : "ADDED", change.object(), change.time(), bytes);
            return true;
        }
        if (before != null && matched) {
            ApiObject last = change.removed() && before instanceof Pod
                    ? change.object()
                    : before.withMeta(
                            before.meta().withVersion(change.id(), before.meta().generation()));
            tell("DELETED", last, change.time(), bytes);
        }
        return matched;
    }

    void tell(String type, ApiObject object, long now) {
        tell(type, object, now, 0);
    }

    private synchronized void tell(String type, ApiObject object, long now, long bytes) {
        if (!ending && queuedBytes + bytes > BACKLOG_BYTES) {
            queue.clear();
            fail(Statuses.of(
                    new ApiException(410, "Expired", "too old resource version: the watch fell too far behind")));
        }
        add(() -> Fields.of("type", type, "object", format.one(object, now)), bytes);
    }

    void bookmark(long version, Fields annotations) {
        Fields metadata =
                Fields.of("resourceVersion", Long.toString(version)).withUnlessZero("annotations", annotations);
        add(() -> Fields.of("type", "BOOKMARK", "object", format.bookmark(metadata)), 0);
    }

    void fail(Fields status) {
        add(() -> Fields.of("type", "ERROR", "object", status), 0);
        end();
    }

    /** Ends the watch once the client has what is queued. */
    synchronized void end() {
        ending = true;
        wake();
    }

    /** Does what the wall clock asks for, and gives whether the watch is over. */
    boolean sweep(long version, Consumer<String> warnings) {
        long now = System.nanoTime();
        boolean stuck;
        synchronized (this) {
            stuck = !over && ((writing && now - writingSince > STUCK) || queue.size() > LONGEST_BACKLOG);
            boolean expired = now - endsAt >= 0;
            if (bookmarks && (expired || now - lastBookmark > BETWEEN_BOOKMARKS)) {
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
        return isOver();
    }

    synchronized boolean isBehind() {
        long now = System.nanoTime();
        return !over && (awaitsReceipt ? now - awaitingSince < SLOW : writing && now - writingSince < SLOW);
    }

    public void attach(Executor threads, Sink target) {
        boolean late;
        synchronized (this) {
            executor = threads;
            sink = target;
            late = over;
        }
        if (late) {
            target.abort();
        } else {
            // The client waits for the response to begin, whether or not there is an event.
            target.send(List.of());
        }
    }

    public synchronized void sent() {
        writing = false;
        if (!queue.isEmpty() || ending) {
            wake();
        }
    }

    public synchronized void awaitReceipt() {
        awaitingSince = awaitsReceipt ? awaitingSince : System.nanoTime();
        awaitsReceipt = true;
    }

    public synchronized void received() {
        awaitsReceipt = false;
    }

    /** Cuts the connection. */
    public void drop() {
        Sink target = forget();
        if (target != null) {
            target.abort();
        }
    }

    /** Marks the watch as over. Only the first caller gets the outlet, to close. */
    public synchronized @Nullable Sink forget() {
        Sink target = over ? null : sink;
        over = true;
        queue.clear();
        return target;
    }

    private synchronized boolean isOver() {
        return over;
    }

    private synchronized void add(Supplier<Fields> event, long bytes) {
        if (!ending && !over) {
            queue.add(new Queued(event, bytes));
            queuedBytes += bytes;
            wake();
        }
    }

    private void wake() {
        if (!writing && !over && executor != null) {
            writing = true;
            writingSince = System.nanoTime();
            try {
                executor.execute(this::write);
            } catch (RejectedExecutionException serverHasStopped) {
                over = true;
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
        while (batch.size() < BATCH && characters < BATCH_CHARACTERS) {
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
            target = batch.isEmpty() ? forget() : over ? null : sink;
        }
        if (target != null && batch.isEmpty()) {
            target.finish();
        } else if (target != null) {
            target.send(batch);
        }
    }
}

package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.client.http.WebSocket;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.scenarios.server.rest.Watcher;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One watch of an operator, whose events arrive in order and late, as those of any actor's view do. */
final class WatchSocket implements WebSocket, Watcher.Sink {
    private static final String EXPIRED = """
            {"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "status": "Failure",
             "code": 410, "reason": "Expired", "message": "too old resource version"}}""";

    private final RunningProcess process;
    private final String plural;
    private final Watcher watcher;
    private final Listener listener;
    private final LongSupplier latency;
    private final Supplier<@Nullable Entry> lastEntry;
    private final Deque<Delivery> inFlight = new ArrayDeque<>();
    private long lastArrival;
    private boolean live;
    private boolean closed;

    private record Delivery(Timer timer, @Nullable Entry cause) {}

    WatchSocket(
            RunningProcess process,
            String plural,
            Watcher watcher,
            Listener listener,
            LongSupplier latency,
            Supplier<@Nullable Entry> lastEntry) {
        this.process = process;
        this.plural = plural;
        this.watcher = watcher;
        this.listener = listener;
        this.latency = latency;
        this.lastEntry = lastEntry;
    }

    void open() {
        listener.onOpen(this);
        watcher.attach(Runnable::run, this);
        live = true;
    }

    String plural() {
        return plural;
    }

    boolean isClosed() {
        return closed;
    }

    @Nullable
    Change oldestUnseen() {
        Delivery first = inFlight.peekFirst();
        return first != null && first.cause() instanceof Change change ? change : null;
    }

    /** Loses what is on its way, and tells the client nothing. */
    void cut() {
        watcher.markClosed();
        inFlight.forEach(delivery -> delivery.timer().cancel());
        inFlight.clear();
    }

    void drop() {
        cut();
        finish();
    }

    void expire() {
        cut();
        deliver(null, () -> listener.onMessage(this, EXPIRED));
        finish();
    }

    @Override
    public void send(List<String> events) {
        if (!events.isEmpty()) {
            deliver(live ? lastEntry.get() : null, () -> events.forEach(event -> listener.onMessage(this, event)));
        }
        watcher.sent();
    }

    /** Ends as an error, since fabric8 reads the wall clock to judge a clean end. */
    @Override
    public void finish() {
        deliver(null, () -> {
            closed = true;
            listener.onError(this, new IOException("the watch's connection was lost"));
        });
    }

    @Override
    public void abort() {
        drop();
    }

    private void deliver(@Nullable Entry cause, Runnable arrival) {
        lastArrival = Math.max(lastArrival, process.context().now() + latency.getAsLong());
        Timer timer = process.at(lastArrival, Urgency.WORK, () -> {
            inFlight.removeFirst();
            if (cause != null) {
                process.context().setCause(cause.id());
            }
            arrival.run();
        });
        inFlight.addLast(new Delivery(timer, cause));
    }

    @Override
    public boolean sendClose(int code, String reason) {
        if (closed) {
            return false;
        }
        closed = true;
        cut();
        listener.onClose(this, code, reason);
        return true;
    }

    @Override
    public boolean send(ByteBuffer buffer) {
        return false;
    }

    @Override
    public long queueSize() {
        return 0;
    }

    @Override
    public void request() {
        // Events are handled as they arrive, so there is no demand to count.
    }
}

package io.towtank.core.api.store;

import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Call;
import io.towtank.core.api.Reply;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Urgency;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Scope;
import io.towtank.core.journal.Journal;
import io.towtank.core.model.Times;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Carries an actor's calls to the server in order, each after its rate limit and a latency. */
public final class Connection implements ApiClient {
    private final ApiServer server;
    private final Journal journal;
    private final EventLoop loop;
    private final Scope scope;
    private final Range latency;
    private final String latencyName;
    private long interval;
    private long burstSpan;
    private long lastSlot = Long.MIN_VALUE;
    private long lastArrival;

    public Connection(
            ApiServer server, Journal journal, EventLoop loop, Scope scope, Range latency, String latencyName) {
        this.latencyName = latencyName;
        this.server = server;
        this.journal = journal;
        this.loop = loop;
        this.scope = scope;
        this.latency = latency;
    }

    /** Sets client-go's token bucket: a burst of calls goes at once, and the rest at that rate. */
    public Connection limitedTo(double callsPerSecond, int burst) {
        interval = (long) (Times.SECOND / callsPerSecond);
        burstSpan = interval * (burst - 1);
        return this;
    }

    @Override
    public <T> Call<T> call(Function<ApiServer, T> request) {
        lastSlot = Math.max(lastSlot + interval, loop.now() - burstSpan);
        long sent = Math.max(lastSlot, loop.now());
        lastArrival = Math.max(lastArrival, sent + scope.delay(latency, "call", latencyName));
        Request<T> call = new Request<>(request);
        scope.at(lastArrival, Urgency.WORK, call);
        return call;
    }

    private final class Request<T> implements Call<T>, Runnable {
        private final Function<ApiServer, T> action;
        private @Nullable Consumer<Reply<T>> handlers;

        Request(Function<ApiServer, T> action) {
            this.action = action;
        }

        @Override
        public Call<T> then(Consumer<Reply<T>> handler) {
            handlers = handlers == null ? handler : handlers.andThen(handler);
            return this;
        }

        @Override
        public void run() {
            long lastEntry = journal.lastId();
            Reply<T> reply;
            try {
                reply = Reply.of(action.apply(server));
            } catch (ApiException refusal) {
                reply = Reply.refused(refusal);
            }
            if (journal.lastId() > lastEntry) {
                loop.setCause(journal.lastId());
            }
            if (handlers != null) {
                handlers.accept(reply);
            }
        }
    }
}

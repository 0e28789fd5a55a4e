package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.client.http.WebSocket;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.api.ApiException;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Scope;
import io.towtank.core.journal.Change;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import io.towtank.scenarios.server.rest.ApiRequest;
import io.towtank.scenarios.server.rest.ApiResponse;
import io.towtank.scenarios.server.rest.Watcher;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries a process's requests to the API, and injects its faults. */
final class ApiConnection {
    /** No time passes within a task, so one that makes this many calls is waiting for what cannot come. */
    private static final int MAX_CALLS_AT_ONE_INSTANT = 100_000;

    private final RunningProcess process;
    private final SimulatedOperator operator;
    private final ActorContext context;
    private final List<WatchSocket> watches = new ArrayList<>();
    private final Scope scope;
    private long instant;
    private int callsAtInstant;

    ApiConnection(RunningProcess process, SimulatedOperator operator) {
        this.process = process;
        this.operator = operator;
        this.context = process.context();
        this.scope = context.service(EventLoop.class).current();
        context.onStop(() -> watches.forEach(WatchSocket::cut));
    }

    ApiResponse call(ApiRequest request) {
        process.requireRunning();
        callsAtInstant = instant == context.now() ? callsAtInstant + 1 : 1;
        instant = context.now();
        if (callsAtInstant > MAX_CALLS_AT_ONE_INSTANT) {
            process.refuse("polls the API in a loop, but no time passes while its code runs");
            throw process.crash();
        }
        watches.removeIf(WatchSocket::isClosed);
        Fault fault = process.hasStarted() ? operator.faults().at(request, context.random()) : null;
        ApiException refusal = fault == null ? null : inject(fault, request);
        if (refusal != null) {
            return ApiResponse.of(refusal);
        }
        long cause = context.cause();
        if (!request.method().equals("GET")) {
            noteStaleCache(request);
        }
        ApiResponse response = operator.api().router().handle(request.from(operator.caller()));
        context.setCause(cause);
        if (operator.caller().token() != null
                && response instanceof ApiResponse.JsonBody status
                && status.code() == 403) {
            process.warn(
                    "operator-forbidden",
                    "was refused: " + status.content().get().string("message", ""));
        }
        return response;
    }

    WatchSocket open(ApiRequest request, Watcher watcher, WebSocket.Listener listener) {
        String plural = request.path().get(request.path().size() - 1);
        Range latency = context.timing().rangeOf(Latencies.WATCH);
        WatchSocket socket = new WatchSocket(
                process,
                plural,
                watcher,
                listener,
                () -> scope.delay(latency, "watch", plural),
                operator.api()::lastEntry);
        watches.add(socket);
        socket.open();
        return socket;
    }

    private @Nullable ApiException inject(Fault fault, ApiRequest request) {
        process.note("met the injected fault " + fault + " at " + request.method() + " /"
                + String.join("/", request.path()));
        return switch (fault) {
            case CONFLICT ->
                new ApiException(
                        409,
                        "Conflict",
                        "the object has been modified; please apply your changes to the latest version and try again");
            case TOO_MANY_REQUESTS ->
                new ApiException(429, "TooManyRequests", "Too many requests, please try again later.");
            case SERVER_ERROR -> new ApiException(500, "InternalError", "Internal error occurred: injected fault");
            case DROPPED_WATCH -> {
                watches.forEach(WatchSocket::drop);
                yield null;
            }
            case EXPIRED_WATCH -> {
                watches.forEach(WatchSocket::expire);
                yield null;
            }
            case RESTART -> throw process.crash();
        };
    }

    /** Lets {@code why} show that a write was decided without a change to its kind that was still on its way. */
    private void noteStaleCache(ApiRequest request) {
        for (WatchSocket watch : watches) {
            Change unseen = watch.oldestUnseen();
            if (unseen != null
                    && unseen.time() < context.now()
                    && request.path().contains(watch.plural())) {
                long age = (context.now() - unseen.time()) / Times.MILLISECOND * Times.MILLISECOND;
                context.note(
                        unseen.object().key(),
                        () -> "was stale in the operator's cache: its watch had yet to deliver a change made "
                                + Durations.format(age) + " before");
                return;
            }
        }
    }
}

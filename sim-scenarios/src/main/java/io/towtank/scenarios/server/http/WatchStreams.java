package io.towtank.scenarios.server.http;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.rest.ApiResponse;
import io.towtank.scenarios.server.rest.Watcher;
import io.towtank.scenarios.server.types.Protobuf;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.api.Session;
import org.eclipse.jetty.websocket.api.StatusCode;

/** Streams a watch's events to a client, in a chunked response or over a WebSocket. */
final class WatchStreams {
    private WatchStreams() {}

    /** Writes a line of JSON, or a frame of protobuf, for each event. */
    static void chunked(Watcher watcher, boolean protobuf, Request request, Response response, Callback done) {
        request.addIdleTimeoutListener(timeout -> false);
        request.addFailureListener(failure -> watcher.drop());
        watcher.attach(request.getComponents().getExecutor(), new Watcher.Sink() {
            @Override
            public void send(List<String> events) {
                ByteBuffer bytes = protobuf ? frames(events) : lines(events);
                response.write(false, bytes, Callback.from(watcher::sent, failure -> watcher.drop()));
            }

            @Override
            public void finish() {
                response.write(true, ByteBuffer.allocate(0), done);
            }

            @Override
            public void abort() {
                Exception why = new TimeoutException("the watcher does not read");
                request.getConnectionMetaData().getConnection().getEndPoint().close(why);
                done.failed(why);
            }
        });
    }

    private static ByteBuffer lines(List<String> events) {
        StringBuilder lines = new StringBuilder();
        events.forEach(event -> lines.append(event).append('\n'));
        return HttpsServer.utf8(lines.toString());
    }

    /** Each message follows its length. */
    private static ByteBuffer frames(List<String> events) {
        List<byte[]> messages = events.stream().map(WatchStreams::inProtobuf).toList();
        ByteBuffer frames = ByteBuffer.allocate(messages.stream()
                .mapToInt(message -> Integer.BYTES + message.length)
                .sum());
        messages.forEach(message -> frames.putInt(message.length).put(message));
        return frames.flip();
    }

    private static byte[] inProtobuf(String event) {
        try {
            return Protobuf.encodeEvent(Json.parse(event, "event"));
        } catch (BadInputException problem) {
            Fields status =
                    ApiResponse.of(HttpsServer.unencodable(problem)).content().get();
            return Protobuf.encodeEvent(Fields.of("type", "ERROR", "object", status));
        }
    }

    /** Sends a message for each event, then a ping whose pong shows that they were read. Jetty needs a public class. */
    public static final class WebSocket implements Session.Listener.AutoDemanding {
        private final Watcher watcher;
        private final boolean protobuf;
        private final Executor executor;
        private volatile long lastPing;

        WebSocket(Watcher watcher, boolean protobuf, Executor executor) {
            this.protobuf = protobuf;
            this.watcher = watcher;
            this.executor = executor;
        }

        @Override
        public void onWebSocketOpen(Session session) {
            watcher.attach(executor, new Watcher.Sink() {
                @Override
                public void send(List<String> events) {
                    for (String event : events) {
                        if (protobuf) {
                            session.sendBinary(ByteBuffer.wrap(inProtobuf(event)), thenOrDrop(() -> {}));
                        } else {
                            session.sendText(event, thenOrDrop(() -> {}));
                        }
                    }
                    long number = lastPing + 1;
                    lastPing = number;
                    watcher.awaitPong();
                    session.sendPing(ByteBuffer.allocate(Long.BYTES).putLong(0, number), thenOrDrop(watcher::sent));
                }

                @Override
                public void finish() {
                    session.close(StatusCode.NORMAL, null, thenOrDrop(() -> {}));
                }

                @Override
                public void abort() {
                    session.disconnect();
                }
            });
        }

        @Override
        public void onWebSocketPong(ByteBuffer payload) {
            if (payload.remaining() == Long.BYTES && payload.getLong() == lastPing) {
                watcher.pongReceived();
            }
        }

        @Override
        public void onWebSocketError(Throwable cause) {
            watcher.drop();
        }

        @Override
        public void onWebSocketClose(int code, String reason, org.eclipse.jetty.websocket.api.Callback done) {
            watcher.markClosed();
            done.succeed();
        }

        private org.eclipse.jetty.websocket.api.Callback thenOrDrop(Runnable next) {
            return org.eclipse.jetty.websocket.api.Callback.from(next, failure -> watcher.drop());
        }
    }
}

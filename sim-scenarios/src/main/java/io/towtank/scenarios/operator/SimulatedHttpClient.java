package io.towtank.scenarios.operator;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.StandardWebSocketBuilder;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketResponse;
import io.fabric8.kubernetes.client.http.WebSocketUpgradeResponse;
import io.towtank.core.manifest.reader.Json;
import io.towtank.scenarios.server.rest.ApiRequest;
import io.towtank.scenarios.server.rest.ApiResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** fabric8's transport, without a socket. Each future is complete when it is returned, so no caller ever blocks. */
final class SimulatedHttpClient
        extends StandardHttpClient<SimulatedHttpClient, SimulatedHttpClient.Factory, SimulatedHttpClient.Builder> {
    private static final RequestConfig NO_RETRIES =
            new RequestConfigBuilder().withRequestRetryBackoffLimit(0).build();

    record Factory(RunningProcess process, ApiConnection connection) implements HttpClient.Factory {
        @Override
        public SimulatedHttpClient.Builder newBuilder() {
            return new SimulatedHttpClient.Builder(this);
        }

        /** There is no TLS, proxy or token to set up. */
        @Override
        public SimulatedHttpClient.Builder newBuilder(Config config) {
            return newBuilder();
        }
    }

    static final class Builder
            extends StandardHttpClientBuilder<
                    SimulatedHttpClient, SimulatedHttpClient.Factory, SimulatedHttpClient.Builder> {
        Builder(SimulatedHttpClient.Factory factory) {
            super(factory);
        }

        @Override
        public SimulatedHttpClient build() {
            return new SimulatedHttpClient(this, client == null ? new AtomicBoolean() : client.getClosed());
        }

        @Override
        protected SimulatedHttpClient.Builder newInstance(SimulatedHttpClient.Factory factory) {
            return new SimulatedHttpClient.Builder(factory);
        }
    }

    private SimulatedHttpClient(SimulatedHttpClient.Builder builder, AtomicBoolean closed) {
        super(builder, closed);
    }

    /** The client must not retry: its caller would block for a back-off that cannot pass. */
    @Override
    public <V> V getTag(Class<V> type) {
        return type == RequestConfig.class ? type.cast(NO_RETRIES) : super.getTag(type);
    }

    @Override
    public CompletableFuture<HttpResponse<AsyncBody>> consumeBytesDirect(
            StandardHttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        ApiResponse response = builder.getClientFactory().connection().call(translate(request));
        if (response instanceof ApiResponse.JsonBody json) {
            return respond(request, json.code(), Json.text(json.content().get()), consumer);
        } else if (response instanceof ApiResponse.Text plain) {
            return respond(request, 200, plain.text(), consumer);
        }
        throw builder.getClientFactory().process().refuse("reads a watch as a stream, which needs a thread");
    }

    @Override
    public CompletableFuture<WebSocketResponse> buildWebSocketDirect(
            StandardWebSocketBuilder socket, WebSocket.Listener listener) {
        StandardHttpRequest request = socket.asHttpRequest();
        ApiRequest translated = translate(request);
        ApiConnection connection = builder.getClientFactory().connection();
        ApiResponse response = connection.call(translated);
        if (response instanceof ApiResponse.Watch watch) {
            return CompletableFuture.completedFuture(new WebSocketResponse(
                    new WebSocketUpgradeResponse(request), connection.open(translated, watch.watcher(), listener)));
        }
        int code = response instanceof ApiResponse.JsonBody json ? json.code() : 400;
        return CompletableFuture.completedFuture(new WebSocketResponse(
                new WebSocketUpgradeResponse(request, code), new IOException("the server answered " + code)));
    }

    @Override
    protected void doClose() {
        // fabric8 closes its own watches, and nothing else is held.
    }

    private static ApiRequest translate(StandardHttpRequest request) {
        Map<String, String> query = new HashMap<>();
        Stream.ofNullable(request.uri().getRawQuery())
                .flatMap(text -> Stream.of(text.split("&")))
                .map(parameter ->
                        URLDecoder.decode(parameter, StandardCharsets.UTF_8).split("=", 2))
                .forEach(pair -> query.put(pair[0], pair.length > 1 ? pair[1] : ""));
        return new ApiRequest(
                request.method(),
                Stream.of(request.uri().getPath().split("/"))
                        .filter(segment -> !segment.isEmpty())
                        .toList(),
                query,
                Objects.requireNonNullElse(request.getContentType(), "").split(";", 2)[0],
                String.join(",", request.headers("Accept")),
                "fabric8-kubernetes-client",
                bytes(request.body()),
                new ArrayList<>());
    }

    private static byte[] bytes(StandardHttpRequest.@Nullable BodyContent body) {
        if (body instanceof StandardHttpRequest.StringBodyContent text) {
            return text.getContent().getBytes(StandardCharsets.UTF_8);
        } else if (body instanceof StandardHttpRequest.InputStreamBodyContent stream) {
            try {
                return stream.getContent().readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return body instanceof StandardHttpRequest.ByteArrayBodyContent array ? array.getContent() : new byte[0];
    }

    private static CompletableFuture<HttpResponse<AsyncBody>> respond(
            HttpRequest request, int code, String text, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        return CompletableFuture.completedFuture(new Response(request, code, new Body(text, consumer)));
    }

    private record Response(HttpRequest request, int code, AsyncBody body) implements HttpResponse<AsyncBody> {
        @Override
        public List<String> headers(String name) {
            return List.of();
        }

        @Override
        public Map<String, List<String>> headers() {
            return Map.of();
        }

        @Override
        public Optional<HttpResponse<?>> previousResponse() {
            return Optional.empty();
        }
    }

    private static final class Body implements AsyncBody {
        private final String text;
        private final AsyncBody.Consumer<List<ByteBuffer>> consumer;
        private final CompletableFuture<Void> done = new CompletableFuture<>();
        private boolean consumed;

        Body(String text, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
            this.text = text;
            this.consumer = consumer;
        }

        @Override
        public void consume() {
            if (!consumed) {
                consumed = true;
                try {
                    consumer.consume(List.of(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8))), this);
                    done.complete(null);
                } catch (Exception e) {
                    done.completeExceptionally(e);
                }
            }
        }

        @Override
        public CompletableFuture<Void> done() {
            return done;
        }

        @Override
        public void cancel() {
            done.cancel(false);
        }
    }
}

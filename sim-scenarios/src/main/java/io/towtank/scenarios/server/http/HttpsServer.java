package io.towtank.scenarios.server.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import io.towtank.core.api.ApiException;
import io.towtank.core.manifest.reader.Controls;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.rest.Accept;
import io.towtank.scenarios.server.rest.ApiRequest;
import io.towtank.scenarios.server.rest.ApiResponse;
import io.towtank.scenarios.server.rest.Caller;
import io.towtank.scenarios.server.rest.Router;
import io.towtank.scenarios.server.rest.WatchCache;
import io.towtank.scenarios.server.rest.Watcher;
import io.towtank.scenarios.server.types.Protobuf;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.URIUtil;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.eclipse.jetty.websocket.server.ServerWebSocketContainer;

/** Serves the {@link Router} over HTTPS on the loopback address, to clients that have the bearer token. */
public final class HttpsServer {
    private static final String HOST = "127.0.0.1";
    private static final String IMPERSONATE = "impersonate-";
    private static final String JSON = "application/json";
    private static final JsonFactory JSON_FACTORY =
            new JsonFactoryBuilder().characterEscapes(Controls.JSON_ESCAPES).build();

    /** kube-apiserver has the same limit. */
    private static final int MAX_BODY_BYTES = 3 << 20;

    private static final int MAX_WARNINGS = 10;
    private static final int MAX_WARNING_LENGTH = 256;
    private static final int ACCEPT_QUEUE_SIZE = 512;

    private final Credentials credentials;
    private final Router router;
    private final WatchCache watchCache;
    private final Server server;
    private final ServerConnector connector;
    private final ServerWebSocketContainer webSockets;

    public HttpsServer(Credentials credentials, Router router, WatchCache watchCache) {
        this.credentials = credentials;
        this.router = router;
        this.watchCache = watchCache;
        QueuedThreadPool threads = new QueuedThreadPool(128, 2);
        threads.setName("towtank-api");
        threads.setDaemon(true);
        server = new Server(threads, new ScheduledExecutorScheduler("towtank-api-timer", true), null);
        SslContextFactory.Server tls = new SslContextFactory.Server();
        tls.setSslContext(credentials.tls());
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.addCustomizer(new SecureRequestCustomizer(false));
        connector = new ServerConnector(
                server, 0, 1, new SslConnectionFactory(tls, "HTTP/1.1"), new HttpConnectionFactory(http));
        connector.setHost(HOST);
        connector.setAcceptQueueSize(ACCEPT_QUEUE_SIZE);
        connector.setIdleTimeout(TimeUnit.MINUTES.toMillis(2));
        server.addConnector(connector);
        webSockets = ServerWebSocketContainer.ensure(server);
        webSockets.setIdleTimeout(Duration.ZERO);
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback done) throws IOException {
                serve(request, response, done);
                return true;
            }
        });
        server.setErrorHandler((request, response, done) -> {
            writeError(
                    new ApiException(response.getStatus(), "", "the server cannot make sense of this HTTP request"),
                    response,
                    done);
            return true;
        });
    }

    public void start(int port) throws IOException {
        connector.setPort(port);
        try {
            server.start();
        } catch (Exception e) {
            Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
            throw new IOException("cannot listen on " + HOST + ":" + port + ": " + cause.getMessage(), e);
        }
        sweepWatchesPeriodically();
    }

    public void stop() {
        try {
            server.stop();
        } catch (Exception e) {
            throw new IllegalStateException("the API server did not stop", e);
        }
    }

    public URI url() {
        return URI.create("https://" + HOST + ":" + connector.getLocalPort());
    }

    private void sweepWatchesPeriodically() {
        watchCache.sweep();
        server.getScheduler()
                .schedule(() -> server.getThreadPool().execute(this::sweepWatchesPeriodically), Duration.ofMillis(250));
    }

    private void serve(Request request, Response response, Callback done) throws IOException {
        ApiRequest apiRequest;
        try {
            Caller caller = callerOf(request);
            apiRequest = read(request).from(caller);
        } catch (ApiException error) {
            // Part of the body may be unread, so the connection cannot be reused.
            response.getHeaders().put(HttpHeader.CONNECTION, "close");
            writeError(error, response, done);
            return;
        }
        ApiResponse result = router.handle(apiRequest);
        apiRequest.warnings().stream()
                .limit(MAX_WARNINGS)
                .forEach(text -> response.getHeaders().add("Warning", warningHeader(text)));
        boolean protobuf = Accept.needsProtobuf(apiRequest);
        if (result instanceof ApiResponse.JsonBody body) {
            Fields content = body.content().get();
            response.setStatus(body.code());
            if (protobuf && Protobuf.canEncode(content)) {
                writeProtobuf(content, response, done);
            } else {
                writeJson(content, response, done);
            }
        } else if (result instanceof ApiResponse.Text plain) {
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, plain.contentType());
            response.write(true, utf8(plain.text()), done);
        } else {
            Watcher watcher = ((ApiResponse.Watch) result).watcher();
            if (!webSockets.upgrade(
                    (upgradeRequest, upgradeResponse, callback) ->
                            new WatchStreams.WebSocket(watcher, protobuf, server.getThreadPool()),
                    request,
                    response,
                    done)) {
                response.getHeaders()
                        .put(HttpHeader.CONTENT_TYPE, protobuf ? Protobuf.MEDIA_TYPE + ";stream=watch" : JSON);
                WatchStreams.chunked(watcher, protobuf, request, response, done);
            }
        }
    }

    private Caller callerOf(Request request) {
        String authorization = header(request, HttpHeader.AUTHORIZATION);
        String token = credentials.accepts(authorization) ? null : authorization.replaceFirst("(?i)^Bearer ", "");
        if (token != null && !router.hasIssued(token)) {
            throw new ApiException(401, "Unauthorized", "Unauthorized");
        }
        Map<String, List<String>> impersonation = new LinkedHashMap<>();
        request.getHeaders().forEach(field -> {
            if (field.getLowerCaseName().startsWith(IMPERSONATE)) {
                impersonation
                        .computeIfAbsent(
                                field.getLowerCaseName().substring(IMPERSONATE.length()), name -> new ArrayList<>())
                        .add(field.getValue());
            }
        });
        return new Caller(token, impersonation);
    }

    private static ApiRequest read(Request request) throws IOException {
        byte[] body = request.getLength() > MAX_BODY_BYTES
                ? null
                : Content.Source.asInputStream(request).readNBytes(MAX_BODY_BYTES + 1);
        if (body == null || body.length > MAX_BODY_BYTES) {
            throw new ApiException(
                    413, "RequestEntityTooLarge", "Request entity too large: limit is " + MAX_BODY_BYTES);
        }
        Map<String, String> query = new HashMap<>();
        Request.extractQueryParameters(request).forEach(field -> query.put(field.getName(), field.getValue()));
        return new ApiRequest(
                request.getMethod(),
                Arrays.stream(request.getHttpURI().getPath().split("/"))
                        .filter(segment -> !segment.isEmpty())
                        .map(URIUtil::decodePath)
                        .toList(),
                query,
                header(request, HttpHeader.CONTENT_TYPE)
                        .split(";", 2)[0]
                        .strip()
                        .toLowerCase(Locale.ROOT),
                header(request, HttpHeader.ACCEPT),
                header(request, HttpHeader.USER_AGENT),
                body,
                new ArrayList<>());
    }

    private static String header(Request request, HttpHeader name) {
        return String.join(",", request.getHeaders().getValuesList(name));
    }

    private static void writeJson(Fields content, Response response, Callback done) throws IOException {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, JSON);
        try (JsonGenerator out = JSON_FACTORY.createGenerator(Content.Sink.asOutputStream(response))) {
            Json.write(content, out);
        }
        done.succeeded();
    }

    private static void writeProtobuf(Fields content, Response response, Callback done) {
        try {
            byte[] bytes = Protobuf.encode(content);
            response.getHeaders().put(HttpHeader.CONTENT_TYPE, Protobuf.MEDIA_TYPE);
            response.write(true, ByteBuffer.wrap(bytes), done);
        } catch (BadInputException problem) {
            writeError(unencodable(problem), response, done);
        }
    }

    static ApiException unencodable(BadInputException problem) {
        return new ApiException(
                500, "InternalError", "the object cannot be written in protobuf: " + problem.getMessage());
    }

    private static void writeError(ApiException error, Response response, Callback done) {
        response.setStatus(error.code());
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, JSON);
        response.write(true, utf8(Json.text(ApiResponse.of(error).content().get())), done);
    }

    static ByteBuffer utf8(String text) {
        return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
    }

    private static String warningHeader(String text) {
        String shown = text.substring(0, Math.min(text.length(), MAX_WARNING_LENGTH));
        return "299 - \"" + shown.replaceAll("[^ -~]", "?").replaceAll("[\"\\\\]", "\\\\$0") + "\"";
    }
}

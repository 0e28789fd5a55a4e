package io.towtank.scenarios.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.towtank.core.manifest.reader.Json;
import io.towtank.scenarios.server.clock.ClockGate;
import io.towtank.scenarios.server.rest.ApiRequest;
import io.towtank.scenarios.server.rest.ApiResponse;
import io.towtank.scenarios.server.rest.Router;
import io.towtank.scenarios.server.rest.Storage;
import io.towtank.scenarios.server.rest.WatchCache;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Calls the router directly. There is no socket, and the clock waits for no client. */
final class RestRig extends Rig {
    private final Storage storage = new Storage(sim);
    private final ClockGate gate = new ClockGate(storage::now);
    private final Router router = new Router(storage, new WatchCache(storage, gate), gate);

    @Override
    Reply raw(String method, String path, String type, String body) {
        URI uri = URI.create(path);
        Map<String, String> query = Stream.ofNullable(uri.getQuery())
                .flatMap(text -> Stream.of(text.split("&")))
                .map(parameter -> parameter.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        List<String> segments = List.of(uri.getPath().substring(1).split("/"));
        ApiRequest request =
                new ApiRequest(method, segments, query, type, "", "test", body.getBytes(UTF_8), new ArrayList<>());
        ApiResponse.JsonBody response = (ApiResponse.JsonBody) router.handle(request);
        return new Reply(
                response.code(), Json.parse(Json.text(response.content().get()), "response"), request.warnings());
    }
}

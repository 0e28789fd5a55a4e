package io.towtank.scenarios.server.rest;

import io.towtank.core.model.Fields;
import java.util.function.Supplier;

/** What a {@link ApiRequest} gets. */
public sealed interface ApiResponse {
    /** JSON, which is made outside the gate and so must depend on immutable values alone. */
    record Body(int code, Supplier<Fields> content) implements ApiResponse {}

    record Plain(String type, String text) implements ApiResponse {}

    record Stream(Watcher watcher) implements ApiResponse {}

    static ApiResponse of(int code, Fields content) {
        return new Body(code, () -> content);
    }
}

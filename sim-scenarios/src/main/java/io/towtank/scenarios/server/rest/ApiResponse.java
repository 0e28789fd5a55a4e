package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.types.RequiredFields;
import java.util.function.Supplier;

/** The response to an {@link ApiRequest}. */
public sealed interface ApiResponse {
    /** The content is built outside the gate, so it may read only immutable values. */
    record JsonBody(int code, Supplier<Fields> content) implements ApiResponse {
        public JsonBody {
            Supplier<Fields> given = content;
            content = () -> RequiredFields.added(given.get());
        }
    }

    record Text(String contentType, String text) implements ApiResponse {}

    record Watch(Watcher watcher) implements ApiResponse {}

    static JsonBody of(int code, Fields content) {
        return new JsonBody(code, () -> content);
    }

    static JsonBody of(ApiException error) {
        return of(error.code(), Statuses.of(error));
    }
}

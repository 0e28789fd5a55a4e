package io.towtank.scenarios.server.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import io.towtank.core.api.ApiException;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.manifest.reader.Yaml;
import io.towtank.core.model.Fields;
import io.towtank.scenarios.server.types.Protobuf;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Decodes the body of a request by its {@code Content-Type}. */
final class RequestBodies {
    private static final String ORIGIN = "request body";
    private static final int MAX_OPERATIONS = 10_000;
    private static final int MAX_COPIES = 8;

    private RequestBodies() {}

    /** Defers the cost of an {@code ObjectMapper} until the first JSON patch. */
    private static final class Lazy {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    /** The object that a create, an update or a delete carries. */
    static Fields object(ApiRequest request) {
        if (request.contentType().equals(Protobuf.MEDIA_TYPE)) {
            return Protobuf.decode(request.body());
        } else if (!List.of("", "application/json", "application/yaml").contains(request.contentType())) {
            throw Statuses.unsupportedMediaType(
                    request.contentType(), "application/json, application/yaml or " + Protobuf.MEDIA_TYPE);
        }
        return anyObject(request);
    }

    /** Reads an object, such as a merge patch, without checking the content type. */
    static Fields anyObject(ApiRequest request) {
        if (read(request) instanceof Fields object) {
            return object;
        }
        throw Statuses.badRequest("the body of the request must be an object");
    }

    /** Applies the request's JSON patch (RFC 6902). */
    static Fields applyJsonPatch(Fields target, ApiRequest request) {
        if (!(read(request) instanceof List<?> operations)
                || !operations.stream().allMatch(Fields.class::isInstance)) {
            throw Statuses.badRequest("a JSON patch must be a list of operations");
        }
        // Copy operations are limited because each can double the size of the object.
        long copies = operations.stream()
                .filter(each -> "copy".equalsIgnoreCase(String.valueOf(((Fields) each).get("op"))))
                .count();
        if (operations.size() > MAX_OPERATIONS || copies > MAX_COPIES) {
            throw new ApiException(
                    413,
                    "RequestEntityTooLarge",
                    "a JSON patch may have " + MAX_OPERATIONS + " operations, " + MAX_COPIES + " of them copies");
        }
        try {
            JsonNode patched = JsonPatch.apply(tree(Fields.of("v", operations)).get("v"), tree(target));
            if (Json.parseValue(patched.toString(), "patched object") instanceof Fields object) {
                return object;
            }
            throw new JsonPatchException("it leaves no object");
        } catch (JsonPatchException | IllegalArgumentException | IndexOutOfBoundsException problem) {
            throw new ApiException(422, "Invalid", "the JSON patch cannot be applied: " + problem.getMessage());
        }
    }

    private static JsonNode tree(Fields fields) {
        return Lazy.MAPPER.valueToTree(fields.toMap());
    }

    private static Object read(ApiRequest request) {
        String text = new String(request.body(), StandardCharsets.UTF_8);
        return request.contentType().endsWith("yaml") ? Yaml.parseValue(text, ORIGIN) : Json.parseValue(text, ORIGIN);
    }
}

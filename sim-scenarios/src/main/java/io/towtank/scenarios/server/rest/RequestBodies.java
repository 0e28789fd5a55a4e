package io.towtank.scenarios.server.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import io.fabric8.zjsonpatch.JsonPatch;
import io.fabric8.zjsonpatch.JsonPatchException;
import io.towtank.core.api.ApiException;
import io.towtank.core.model.Fields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the bodies of requests. The reader of manifests will not do, since it drops the values of Secrets. */
final class RequestBodies {
    private static final JsonFactory JSON = new JsonFactory();
    private static final int DEEPEST = 200;
    private static final int MOST_KEYS = 10_000;
    private static final int MOST_OPERATIONS = 10_000;
    private static final int MOST_COPIES = 8;

    private RequestBodies() {}

    /** Loaded by the first JSON patch. */
    private static final class Trees {
        static final ObjectMapper MAPPER = new ObjectMapper();
    }

    /** The object that a create, an update or a delete carries. */
    static Fields object(ApiRequest request) {
        if (!List.of("", "application/json", "application/yaml").contains(request.contentType())) {
            String cure = request.contentType().endsWith("protobuf")
                    ? "; set the client's content type, or with kubectl add --dry-run=client -o yaml and apply the output"
                    : "";
            throw Statuses.unsupportedMediaType(request.contentType(), "application/json or application/yaml" + cure);
        }
        return patch(request);
    }

    /** A body that is an object, whatever its type. */
    static Fields patch(ApiRequest request) {
        if (read(request) instanceof Fields object) {
            return object;
        }
        throw Statuses.badRequest("the body of the request must be an object");
    }

    /** The target after the call's JSON patch (RFC 6902). */
    static Fields applyJsonPatch(Fields target, ApiRequest request) {
        if (!(read(request) instanceof List<?> operations)
                || !operations.stream().allMatch(Fields.class::isInstance)) {
            throw Statuses.badRequest("a JSON patch must be a list of operations");
        }
        // Each copy can double the object.
        long copies = operations.stream()
                .filter(each -> "copy".equalsIgnoreCase(String.valueOf(((Fields) each).get("op"))))
                .count();
        if (operations.size() > MOST_OPERATIONS || copies > MOST_COPIES) {
            throw new ApiException(
                    413,
                    "RequestEntityTooLarge",
                    "a JSON patch may have " + MOST_OPERATIONS + " operations, " + MOST_COPIES + " of them copies");
        }
        try {
            JsonNode patched = JsonPatch.apply(tree(Fields.of("v", operations)).get("v"), tree(target));
            JsonParser parser = patched.traverse();
            if (value(parser, parser.nextToken(), 0) instanceof Fields object) {
                return object;
            }
            throw new JsonPatchException("it leaves no object");
        } catch (JsonPatchException | IllegalArgumentException | IndexOutOfBoundsException | IOException problem) {
            throw new ApiException(422, "Invalid", "the JSON patch cannot be applied: " + problem.getMessage());
        }
    }

    private static JsonNode tree(Fields fields) {
        return Trees.MAPPER.valueToTree(fields.toMap());
    }

    private static Object read(ApiRequest request) {
        byte[] body = request.body();
        boolean yaml = request.contentType().endsWith("yaml") && !(body.length > 1 && body[0] == '{' && body[1] == '"');
        try (JsonParser parser = yaml ? new YAMLFactory().createParser(body) : JSON.createParser(body)) {
            JsonToken first = parser.nextToken();
            if (first == null) {
                throw Statuses.badRequest("the request has no body");
            }
            Object value = value(parser, first, 0);
            if (parser.nextToken() != null) {
                throw Statuses.badRequest("the body of the request has more than one value");
            }
            return value;
        } catch (IOException e) {
            String why = e instanceof JsonProcessingException syntax ? syntax.getOriginalMessage() : e.getMessage();
            throw Statuses.badRequest("the body of the request is not valid " + (yaml ? "YAML" : "JSON") + ": " + why);
        }
    }

    private static Object value(JsonParser parser, JsonToken token, int depth) throws IOException {
        if (depth > DEEPEST) {
            throw Statuses.badRequest("the body is nested deeper than the limit of " + DEEPEST + " levels");
        }
        if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
            throw Statuses.badRequest("Towtank takes no YAML alias in a request; send JSON");
        }
        return switch (token) {
            case START_OBJECT -> {
                Fields.Builder object = Fields.builder();
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    if (object.put(key, value(parser, parser.nextToken(), depth + 1))
                                    .size()
                            > MOST_KEYS) {
                        throw Statuses.badRequest("an object has more than the limit of " + MOST_KEYS + " keys");
                    }
                }
                yield object.build();
            }
            case START_ARRAY -> {
                List<Object> list = new ArrayList<>();
                for (JsonToken next = parser.nextToken(); next != JsonToken.END_ARRAY; next = parser.nextToken()) {
                    list.add(value(parser, next, depth + 1));
                }
                yield List.copyOf(list);
            }
            case VALUE_NUMBER_INT -> parser.getLongValue();
            case VALUE_NUMBER_FLOAT -> {
                if (!Double.isFinite(parser.getDoubleValue())) {
                    throw Statuses.badRequest("a number in the body is out of range");
                }
                yield parser.getDoubleValue();
            }
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            case VALUE_NULL -> Fields.NULL;
            default -> parser.getText();
        };
    }
}

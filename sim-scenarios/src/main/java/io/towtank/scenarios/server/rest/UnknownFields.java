package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.kinds.CustomSchema;
import io.towtank.core.manifest.reader.Schema;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Prunes the fields that a kind does not have, as a request's {@code fieldValidation} asks. */
final class UnknownFields {
    private UnknownFields() {}

    /** Returns the object without its unknown fields. Those that are new cause a warning or an error. */
    static Fields prune(ApiRequest request, Resource resource, Fields before, Fields object) {
        List<String> unknown = new ArrayList<>(unknown(object));
        if (!unknown.isEmpty() && !before.isEmpty()) {
            unknown.removeAll(unknown(before));
        }
        Fields known = object;
        for (String path : unknown) {
            known = (Fields) without(known, "." + path);
        }
        known = CustomSchema.pruned(resource.rules().schema(), known, unknown::add);
        List<String> messages =
                unknown.stream().map(path -> "unknown field \"" + path + "\"").toList();
        switch (request.parameter("fieldValidation")) {
            case "Strict" -> {
                if (!messages.isEmpty()) {
                    throw Statuses.undecodable(
                            object,
                            "strict decoding error: "
                                    + messages.stream().limit(20).collect(Collectors.joining(", ")));
                }
            }
            case "", "Warn" -> request.warnings().addAll(messages);
            default -> {}
        }
        return known;
    }

    /** An apply is refused for an unknown field whatever its {@code fieldValidation}, and with 500. */
    static void refuseInApply(Resource resource, Fields object) {
        List<String> unknown = new ArrayList<>(unknown(object));
        CustomSchema.pruned(resource.rules().schema(), object, unknown::add);
        if (!unknown.isEmpty()) {
            throw new ApiException(
                    500,
                    "",
                    "failed to create typed patch object ("
                            + object.object("metadata").string("namespace", "") + "/"
                            + object.object("metadata").string("name", "") + "; " + resource.group() + "/"
                            + resource.version() + ", Kind=" + resource.kind().name() + "): ." + unknown.get(0)
                            + ": field not declared in schema");
        }
    }

    private static List<String> unknown(Fields object) {
        try {
            return new Schema()
                    .check(Secrets.redacted(object)).stream()
                            .map(BadInputException::field)
                            .toList();
        } catch (BadInputException problem) {
            throw Statuses.undecodable(object, String.valueOf(problem.getMessage()));
        }
    }

    /** Keys may hold dots, so the path is matched against the value rather than split. */
    private static Object without(Object value, String path) {
        if (value instanceof List<?> list && path.matches("(?s)\\[\\d{1,9}].*")) {
            int index = Integer.parseInt(path.substring(1, path.indexOf(']')));
            List<Object> changed = new ArrayList<>(list);
            changed.set(index, without(list.get(index), path.substring(path.indexOf(']') + 1)));
            return changed;
        }
        if (value instanceof Fields fields && path.startsWith(".")) {
            if (fields.has(path.substring(1))) {
                return fields.without(path.substring(1));
            }
            for (int i = 0; i < fields.size(); i++) {
                String step = "." + fields.keyAt(i);
                if (path.startsWith(step + ".") || path.startsWith(step + "[")) {
                    return fields.with(fields.keyAt(i), without(fields.valueAt(i), path.substring(step.length())));
                }
            }
        }
        return value;
    }
}

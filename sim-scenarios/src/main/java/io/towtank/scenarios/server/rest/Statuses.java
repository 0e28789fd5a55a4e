package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.Fields;
import java.util.List;

/** Builds {@code Status} objects, and the errors that only clients of the REST API can get. */
final class Statuses {
    private static final String INVALID = " is invalid: ";
    private static final String TOO_NEW = "Too large resource version";

    private Statuses() {}

    static ApiException badRequest(String message) {
        return new ApiException(400, "BadRequest", message);
    }

    static ApiException undecodable(Fields object, String why) {
        return badRequest(ApiException.cannotBeHandled(object, why));
    }

    static ApiException pathNotFound() {
        return new ApiException(404, "NotFound", "the server could not find the requested resource");
    }

    static ApiException methodNotAllowed(String message) {
        return new ApiException(405, "MethodNotAllowed", message);
    }

    static ApiException methodNotAllowed() {
        return methodNotAllowed("the server does not allow this method on the requested resource");
    }

    static ApiException unsupportedMediaType(String type, String accepted) {
        return new ApiException(
                415,
                "UnsupportedMediaType",
                "the body of the request is " + (type.isEmpty() ? "of no stated type" : type)
                        + ", but here Towtank takes " + accepted);
    }

    static ApiException tooOldResourceVersion(long version, long oldest) {
        return new ApiException(410, "Expired", "too old resource version: " + version + " (" + oldest + ")");
    }

    static ApiException tooLargeResourceVersion(long version, long current) {
        return new ApiException(504, "Timeout", TOO_NEW + ": " + version + ", current: " + current);
    }

    static Fields success(int code, Fields details) {
        return status("Success", code).withUnlessZero("details", details);
    }

    static Fields of(ApiException error) {
        return status("Failure", error.code())
                .with("message", error.getMessage())
                .withUnlessZero("reason", error.reason())
                .withUnlessZero("details", details(error));
    }

    private static Fields status(String outcome, int code) {
        return Fields.of(
                "kind", "Status", "apiVersion", "v1", "metadata", Fields.EMPTY, "status", outcome, "code", code);
    }

    /** The store's messages start with their subject, as in {@code deployments.apps "web" not found}. */
    private static Fields details(ApiException error) {
        String message = error.getMessage();
        if (!error.statusCause().isEmpty()) {
            return Fields.of("causes", List.of(error.statusCause()));
        } else if (message.startsWith(TOO_NEW)) {
            return Fields.of("causes", List.of(Fields.of("reason", "ResourceVersionTooLarge", "message", TOO_NEW)));
        }
        int open = message.indexOf(" \"");
        int close = message.indexOf('"', open + 2);
        if (open < 0
                || close < 0
                || !List.of(403, 404, 409, 422).contains(error.code())
                || message.startsWith("Apply failed")) {
            return Fields.EMPTY;
        }
        String[] kind =
                message.substring(message.lastIndexOf(' ', open - 1) + 1, open).split("\\.", 2);
        Fields details = Fields.of(
                "name", message.substring(open + 2, close), "kind", kind[0], "group", kind.length > 1 ? kind[1] : null);
        if (!message.startsWith(INVALID, close + 1)) {
            return details;
        }
        String problem = message.substring(close + 1 + INVALID.length());
        String cause = error.field().isEmpty()
                ? problem
                : problem.substring(error.field().length() + 2);
        String reason =
                switch (cause.replaceFirst("(?s):.*", "")) {
                    case "Required value" -> "Required";
                    case "Forbidden" -> "Forbidden";
                    case "Unsupported value" -> "NotSupported";
                    case "Duplicate value" -> "Duplicate";
                    case "Too long" -> "TooLong";
                    default -> "Invalid";
                };
        return details.with(
                "causes",
                List.of(Fields.of("reason", "FieldValue" + reason, "message", cause, "field", error.field())));
    }
}

package io.towtank.scenarios.server.rest;

import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.unsupported;

import io.towtank.core.api.ApiException;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.List;

/** Checks the query parameters of a request, as the real server checks its options. */
final class RequestOptions {
    private static final String MATCH = "resourceVersionMatch";
    private static final String NOT_OLDER = "NotOlderThan";

    private RequestOptions() {}

    static void checkList(ApiRequest request, boolean watch) {
        request.number("timeoutSeconds");
        check("ListOptions", () -> {
            String match = request.parameter(MATCH);
            boolean initialEvents = request.query().containsKey("sendInitialEvents");
            if (watch) {
                checkWatch(match, initialEvents);
            } else if (initialEvents) {
                throw forbidden("sendInitialEvents", "sendInitialEvents is forbidden for list");
            } else if (!match.isEmpty()) {
                checkMatch(match, request.parameter("resourceVersion"));
            }
            if (!match.isEmpty() && !request.parameter("continue").isEmpty()) {
                throw forbidden(MATCH, MATCH + " is forbidden when continue is provided");
            }
        });
        if (!request.parameter("continue").isEmpty() && request.number("resourceVersion") != 0) {
            throw Statuses.badRequest("specifying resource version is not allowed when using continue");
        }
    }

    private static void checkWatch(String match, boolean initialEvents) {
        if (initialEvents && !match.equals(NOT_OLDER)) {
            throw forbidden(MATCH, "sendInitialEvents requires setting " + MATCH + " to " + NOT_OLDER);
        } else if (!initialEvents && !match.isEmpty()) {
            throw forbidden(MATCH, MATCH + " is forbidden for watch unless sendInitialEvents is provided");
        }
    }

    private static void checkMatch(String match, String version) {
        if (version.isEmpty()) {
            throw forbidden(MATCH, MATCH + " is forbidden unless resourceVersion is provided");
        } else if (!match.equals("Exact") && !match.equals(NOT_OLDER)) {
            throw unsupported(MATCH, match, List.of("Exact", NOT_OLDER, ""));
        } else if (match.equals("Exact") && version.equals("0")) {
            throw forbidden(MATCH, MATCH + " \"exact\" is forbidden for resourceVersion \"0\"");
        }
    }

    static void checkWrite(ApiRequest request, boolean apply) {
        String verb =
                request.method().equals("POST") ? "Create" : request.method().equals("PUT") ? "Update" : "Patch";
        check(verb + "Options", () -> {
            if (apply && request.parameter("fieldManager").isEmpty()) {
                throw Validation.required("fieldManager", "is required for apply patch");
            } else if (!apply && verb.equals("Patch") && request.query().containsKey("force")) {
                throw forbidden("force", "may not be specified for non-apply patch");
            } else if (!List.of("", "All").contains(request.parameter("dryRun"))) {
                throw unsupported("dryRun", List.of(request.parameter("dryRun")), List.of("All"));
            }
            Validation.oneOf(Fields.from(request.query()), "fieldValidation", "", "Ignore", "Strict", "Warn");
        });
    }

    private static void check(String kind, Runnable rules) {
        try {
            rules.run();
        } catch (BadInputException problem) {
            throw ApiException.invalid(kind + ".meta.k8s.io", "", problem);
        }
    }
}

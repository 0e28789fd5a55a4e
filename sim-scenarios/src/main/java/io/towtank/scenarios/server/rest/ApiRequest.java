package io.towtank.scenarios.server.rest;

import java.util.List;
import java.util.Map;

/**
 * An authenticated request.
 *
 * @param contentType the media type in lower case, without parameters
 * @param warnings collects the texts of the response's {@code Warning} headers
 */
@SuppressWarnings("ArrayRecordComponent") // Requests are never compared.
public record ApiRequest(
        String method,
        List<String> path,
        Map<String, String> query,
        String contentType,
        String accept,
        String userAgent,
        byte[] body,
        List<String> warnings,
        Caller caller) {
    private static final int MAX_MANAGER_LENGTH = 128;

    /** A request of the administrator's. */
    public ApiRequest(
            String method,
            List<String> path,
            Map<String, String> query,
            String contentType,
            String accept,
            String userAgent,
            byte[] body,
            List<String> warnings) {
        this(method, path, query, contentType, accept, userAgent, body, warnings, Caller.ADMINISTRATOR);
    }

    public ApiRequest from(Caller sender) {
        return new ApiRequest(method, path, query, contentType, accept, userAgent, body, warnings, sender);
    }

    /** Returns the query parameter, or an empty string. */
    String parameter(String name) {
        return query.getOrDefault(name, "");
    }

    boolean flag(String name) {
        return query.containsKey(name)
                && !parameter(name).equalsIgnoreCase("false")
                && !parameter(name).equals("0");
    }

    /** Returns the query parameter as a number, or 0. */
    long number(String name) {
        String text = parameter(name);
        if (!text.matches("\\d{0,18}")) {
            throw Statuses.badRequest(name + " must be a whole number of 0 or more, but is \"" + text + "\"");
        }
        return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    boolean isDryRun() {
        String value = parameter("dryRun");
        if (!value.isEmpty() && !value.equals("All")) {
            throw Statuses.badRequest("dryRun: Unsupported value: \"" + value + "\": supported values: \"All\"");
        }
        return !value.isEmpty();
    }

    /** The field manager, which defaults to the program in the {@code User-Agent}. */
    String manager() {
        String name = parameter("fieldManager").isEmpty() ? userAgent.split("/", 2)[0] : parameter("fieldManager");
        return name.isEmpty() ? "unknown" : name.substring(0, Math.min(name.length(), MAX_MANAGER_LENGTH));
    }
}

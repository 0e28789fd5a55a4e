package io.towtank.scenarios.server.rest;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One request of a client that has shown the token. */
public final class ApiRequest {
    private static final int LONGEST_MANAGER = 128;

    private final String method;
    private final List<String> path;
    private final Map<String, String> query;
    private final String contentType;
    private final String accept;
    private final String agent;
    private final byte[] body;
    private final List<String> warnings = new ArrayList<>();

    public ApiRequest(
            String method,
            List<String> path,
            Map<String, String> query,
            String contentType,
            String accept,
            String agent,
            byte[] body) {
        this.method = method;
        this.path = path;
        this.query = query;
        this.contentType = contentType;
        this.accept = accept;
        this.agent = agent;
        this.body = body;
    }

    String method() {
        return method;
    }

    List<String> path() {
        return path;
    }

    /** Without parameters, in lower case. */
    String contentType() {
        return contentType;
    }

    String accept() {
        return accept;
    }

    byte[] body() {
        return body;
    }

    /** What the response's {@code Warning} headers will say. Add to it. */
    public List<String> warnings() {
        return warnings;
    }

    /** Empty when it is not given. */
    String parameter(String name) {
        return query.getOrDefault(name, "");
    }

    boolean flag(String name) {
        return query.containsKey(name)
                && !parameter(name).equalsIgnoreCase("false")
                && !parameter(name).equals("0");
    }

    /** 0 when it is not given. */
    long number(String name) {
        String text = parameter(name);
        if (!text.matches("\\d{0,18}")) {
            throw Statuses.badRequest(name + " must be a whole number of 0 or more, but is \"" + text + "\"");
        }
        return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    boolean isDryRun() {
        String asked = parameter("dryRun");
        if (!asked.isEmpty() && !asked.equals("All")) {
            throw Statuses.badRequest("dryRun: Unsupported value: \"" + asked + "\": supported values: \"All\"");
        }
        return !asked.isEmpty();
    }

    /** Who comes to own the fields that this call writes. */
    String manager() {
        String name = parameter("fieldManager").isEmpty() ? agent.split("/", 2)[0] : parameter("fieldManager");
        return name.isEmpty() ? "unknown" : name.substring(0, Math.min(name.length(), LONGEST_MANAGER));
    }
}

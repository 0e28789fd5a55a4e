package io.towtank.scenarios.server.rest;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who sends a request, and whom they ask to act as.
 *
 * @param token a ServiceAccount's token, or null for the administrator
 * @param impersonation the values of each {@code Impersonate-} header, by the rest of its name in lower case
 */
public record Caller(@Nullable String token, Map<String, List<String>> impersonation) {
    public static final Caller ADMINISTRATOR = new Caller(null, Map.of());

    /** The administrator, acting as that user. */
    public static Caller impersonating(String user) {
        return new Caller(null, Map.of("user", List.of(user)));
    }

    List<String> impersonated(String header) {
        return impersonation.getOrDefault(header, List.of());
    }

    @Override
    public String toString() {
        return token == null ? "the administrator" : "a ServiceAccount";
    }
}

package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What a request needs: a verb on a resource, or on a path that is no resource.
 *
 * @param resource with its subresource, as in {@code pods/status}
 * @param path empty for a resource
 */
record Permission(String verb, String group, String resource, String namespace, String name, String path) {
    static Permission onResource(String verb, String group, String resource, String namespace, String name) {
        return new Permission(verb, group, resource, namespace, name, "");
    }

    static Permission onPath(String verb, String path) {
        return new Permission(verb, "", "", "", "", path);
    }

    static Permission of(ApiRequest request) {
        if (!RequestPath.isResource(request.path())) {
            return onPath(request.method().toLowerCase(Locale.ROOT), "/" + String.join("/", request.path()));
        }
        RequestPath path = RequestPath.of(request.path());
        boolean collection = path.name().isEmpty();
        String verb =
                switch (request.method()) {
                    case "GET" ->
                        path.watch() || (collection && request.flag("watch")) ? "watch" : collection ? "list" : "get";
                    case "POST" -> "create";
                    case "PUT" -> "update";
                    case "DELETE" -> collection ? "deletecollection" : "delete";
                    default -> request.method().toLowerCase(Locale.ROOT);
                };
        return onResource(
                verb,
                Kind.groupOf(path.apiVersion()),
                path.plural() + (path.subresource().isEmpty() ? "" : "/" + path.subresource()),
                path.plural().equals("namespaces") ? path.name() : path.namespace(),
                collection && request.method().equals("GET") ? selectedName(request) : path.name());
    }

    /** A list or a watch of one name needs only the permission for that name. */
    private static String selectedName(ApiRequest request) {
        return Stream.of(request.parameter("fieldSelector").split(","))
                .filter(term -> term.startsWith("metadata.name="))
                .map(term -> term.replaceFirst("^metadata\\.name==?", ""))
                .findFirst()
                .orElse("");
    }

    /** Each single permission that a role's rule gives. */
    static List<Permission> givenBy(Fields rule) {
        List<String> names = rule.list("resourceNames").isEmpty() ? List.of("") : rule.strings("resourceNames");
        List<Permission> all = new ArrayList<>();
        for (String verb : rule.strings("verbs")) {
            for (String group : rule.strings("apiGroups")) {
                for (String resource : rule.strings("resources")) {
                    names.forEach(name -> all.add(onResource(verb, group, resource, "", name)));
                }
            }
            rule.strings("nonResourceURLs").forEach(url -> all.add(onPath(verb, url)));
        }
        return all;
    }

    boolean isGivenBy(Fields rule) {
        if (!lists(rule, "verbs", verb)) {
            return false;
        }
        if (!path.isEmpty()) {
            return rule.strings("nonResourceURLs").stream()
                    .anyMatch(url ->
                            url.endsWith("*") ? path.startsWith(url.replaceFirst("\\*+$", "")) : url.equals(path));
        }
        int slash = resource.indexOf('/');
        return lists(rule, "apiGroups", group)
                && (lists(rule, "resources", resource)
                        || (slash >= 0 && lists(rule, "resources", "*" + resource.substring(slash))))
                && (rule.list("resourceNames").isEmpty()
                        || rule.list("resourceNames").contains(name));
    }

    private static boolean lists(Fields rule, String key, String value) {
        return rule.list(key).contains("*") || rule.list(key).contains(value);
    }

    ApiException refusal(UserInfo user, String reason) {
        String who = "forbidden: User \"" + user.name() + "\" cannot " + verb;
        String message = !path.isEmpty()
                ? who + " path \"" + path + "\""
                : resource.replaceFirst("/.*", "") + (group.isEmpty() ? "" : "." + group)
                        + (name.isEmpty() ? "" : " \"" + name + "\"") + " is " + who + " resource \"" + resource
                        + "\" in API group \"" + group + "\" "
                        + (namespace.isEmpty() ? "at the cluster scope" : "in the namespace \"" + namespace + "\"");
        return new ApiException(403, "Forbidden", reason.isEmpty() ? message : message + ": " + reason);
    }
}

package io.towtank.scenarios.server.rest;

import java.util.List;

/** The parts of a resource's URL path. A part that the path lacks is empty. */
record RequestPath(String apiVersion, String namespace, String plural, String name, String subresource, boolean watch) {
    static boolean isResource(List<String> path) {
        return prefixLength(path) > 0;
    }

    private static int prefixLength(List<String> path) {
        return path.size() > 2 && path.get(0).equals("api")
                ? 2
                : path.size() > 3 && path.get(0).equals("apis") ? 3 : 0;
    }

    static RequestPath of(List<String> path) {
        int prefixLength = prefixLength(path);
        if (prefixLength == 0) {
            throw Statuses.pathNotFound();
        }
        boolean watch = path.get(prefixLength).equals("watch");
        List<String> rest = path.subList(prefixLength + (watch ? 1 : 0), path.size());
        boolean inNamespace = rest.size() > 2
                && rest.get(0).equals("namespaces")
                && !List.of("status", "finalize").contains(rest.get(2));
        List<String> parts = inNamespace ? rest.subList(2, rest.size()) : rest;
        if (parts.size() > 3 && !parts.get(2).equals("proxy")) {
            throw Statuses.pathNotFound();
        }
        return new RequestPath(
                String.join("/", path.subList(1, prefixLength)),
                inNamespace ? rest.get(1) : "",
                part(parts, 0),
                part(parts, 1),
                part(parts, 2),
                watch);
    }

    private static String part(List<String> parts, int index) {
        return index < parts.size() ? parts.get(index) : "";
    }
}

package io.towtank.scenarios.server.rest;

import io.towtank.core.actor.Release;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.scenarios.server.types.OpenApiSchemas;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Serves discovery, OpenAPI, the version and the health checks. */
record Discovery(Catalog catalog) {
    private static final List<String> VERBS =
            List.of("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch");
    private static final String OPENAPI_V2 = "application/com.github.proto-openapi.spec.v2.v1.0+protobuf";

    /** Returns null for any other path. */
    @Nullable
    ApiResponse handle(List<String> path) {
        String joined = String.join("/", path);
        if (List.of("healthz", "livez", "readyz").contains(joined)) {
            return new ApiResponse.Text("text/plain", "ok");
        } else if (joined.equals("openapi/v2")) {
            // An empty body is an empty protobuf document, which makes kubectl use its built-in types.
            return new ApiResponse.Text(OPENAPI_V2, "");
        }
        Fields document =
                switch (joined) {
                    case "" ->
                        Fields.of(
                                "paths",
                                List.of("/api", "/apis", "/healthz", "/livez", "/openapi/v3", "/readyz", "/version"));
                    case "version" -> version();
                    case "api" ->
                        Fields.of(
                                "kind",
                                "APIVersions",
                                "versions",
                                List.of("v1"),
                                "serverAddressByClientCIDRs",
                                List.of());
                    case "apis" ->
                        Fields.of(
                                "kind",
                                "APIGroupList",
                                "apiVersion",
                                "v1",
                                "groups",
                                groups().stream().map(this::group).toList());
                    case "openapi/v3" -> openApiIndex();
                    default -> path.size() > 3 && !path.get(0).equals("openapi") ? null : groupDocument(path, joined);
                };
        return document == null ? null : ApiResponse.of(200, document);
    }

    private @Nullable Fields groupDocument(List<String> path, String joined) {
        if (path.size() == 2 && path.get(0).equals("apis") && groups().contains(path.get(1))) {
            return group(path.get(1)).with("kind", "APIGroup").with("apiVersion", "v1");
        }
        for (String apiVersion : apiVersions()) {
            if (joined.equals(pathOf(apiVersion))) {
                return resourceList(apiVersion);
            } else if (joined.equals("openapi/v3/" + pathOf(apiVersion))) {
                return openApi(apiVersion);
            }
        }
        return null;
    }

    private Release release() {
        return catalog.storage().world().service(Release.class);
    }

    private Fields version() {
        return Fields.of(
                        "major",
                        "1",
                        "minor",
                        Integer.toString(release().minor()),
                        "gitVersion",
                        "v" + release() + ".0+towtank",
                        "gitCommit",
                        "",
                        "gitTreeState",
                        "clean")
                .with("buildDate", "2025-01-01T00:00:00Z")
                .with("goVersion", "")
                .with("compiler", "javac")
                .with("platform", "linux/amd64");
    }

    private static String pathOf(String apiVersion) {
        return (apiVersion.equals("v1") ? "api/" : "apis/") + apiVersion;
    }

    private List<String> apiVersions() {
        return Stream.concat(
                        catalog.all().stream().map(Resource::apiVersion),
                        Stream.concat(Reviews.KINDS.stream().map(Kind::apiVersion), Stream.of(MetricsApi.API_VERSION)))
                .distinct()
                .toList();
    }

    private List<String> groups() {
        return apiVersions().stream()
                .map(Kind::groupOf)
                .filter(group -> !group.isEmpty())
                .distinct()
                .toList();
    }

    private Fields group(String name) {
        List<Fields> versions = apiVersions().stream()
                .filter(each -> Kind.groupOf(each).equals(name))
                .map(each -> Fields.of("groupVersion", each, "version", each.substring(name.length() + 1)))
                .toList();
        return Fields.of("name", name, "versions", versions, "preferredVersion", versions.get(0));
    }

    private List<Resource> resourcesOf(String apiVersion) {
        return catalog.all().stream()
                .filter(each -> each.apiVersion().equals(apiVersion))
                .toList();
    }

    private Fields resourceList(String apiVersion) {
        List<Fields> entries = new ArrayList<>();
        for (Resource resource : resourcesOf(apiVersion)) {
            Kind<?> kind = resource.kind();
            List<String> verbs = VERBS.stream()
                    .filter(verb -> !(kind.equals(Kind.NAMESPACE) && verb.equals("deletecollection")))
                    .toList();
            Fields entry = entry(kind.plural(), kind.name(), kind.isNamespaced(), verbs);
            entries.add(entry.with("singularName", catalog.singular(kind))
                    .withUnlessZero("shortNames", kind.shortNames())
                    .withUnlessZero("categories", resource.rules().categories()));
            resource.rules()
                    .subresources()
                    .forEach(name -> entries.add(subresource(entry.with("name", kind.plural() + "/" + name), name)));
        }
        Reviews.KINDS.stream()
                .filter(kind -> kind.apiVersion().equals(apiVersion))
                .forEach(
                        kind -> entries.add(entry(kind.plural(), kind.name(), kind.isNamespaced(), List.of("create"))));
        if (apiVersion.equals("v1")) {
            entries.add(entry("serviceaccounts/token", "TokenRequest", true, List.of("create"))
                    .with("group", "authentication.k8s.io")
                    .with("version", "v1"));
            entries.add(entry("bindings", "Binding", true, List.of("create")));
        } else if (apiVersion.equals(MetricsApi.API_VERSION)) {
            entries.add(entry("nodes", "NodeMetrics", false, List.of("get", "list")));
            entries.add(entry("pods", "PodMetrics", true, List.of("get", "list")));
        }
        return Fields.of(
                "kind", "APIResourceList", "apiVersion", "v1", "groupVersion", apiVersion, "resources", entries);
    }

    private static Fields entry(String name, String kind, boolean namespaced, List<String> verbs) {
        return Fields.of("name", name, "singularName", "", "namespaced", namespaced, "kind", kind, "verbs", verbs);
    }

    private static Fields subresource(Fields parent, String name) {
        Fields entry = parent.with("verbs", List.of("get", "patch", "update"));
        return switch (name) {
            case "scale" ->
                entry.with("kind", "Scale").with("group", "autoscaling").with("version", "v1");
            case "eviction" ->
                entry.with("kind", "Eviction")
                        .with("group", "policy")
                        .with("version", "v1")
                        .with("verbs", List.of("create"));
            case "binding" -> entry.with("kind", "Binding").with("verbs", List.of("create"));
            default -> entry;
        };
    }

    private Fields openApiIndex() {
        Fields.Builder paths = Fields.builder();
        apiVersions()
                .forEach(
                        each -> paths.put(pathOf(each), Fields.of("serverRelativeURL", "/openapi/v3/" + pathOf(each))));
        return Fields.of("paths", paths.build());
    }

    /** The document has the schemas, and of the operations enough to tell kubectl of {@code fieldValidation}. */
    private Fields openApi(String apiVersion) {
        Fields.Builder paths = Fields.builder();
        OpenApiSchemas schemas = new OpenApiSchemas();
        Fields validation = Fields.of("name", "fieldValidation", "in", "query", "schema", Fields.of("type", "string"));
        for (Resource resource : resourcesOf(apiVersion)) {
            Kind<?> kind = resource.kind();
            schemas.add(apiVersion, kind.name(), resource.rules().schema());
            Fields identity = Fields.of("group", resource.group(), "version", resource.version(), "kind", kind.name());
            paths.put(
                    "/" + pathOf(apiVersion) + (kind.isNamespaced() ? "/namespaces/{namespace}/" : "/") + kind.plural()
                            + "/{name}",
                    Fields.of(
                            "patch",
                            Fields.of("parameters", List.of(validation), "x-kubernetes-group-version-kind", identity)));
        }
        return Fields.of(
                "openapi",
                "3.0.0",
                "info",
                Fields.of("title", "Kubernetes", "version", "v" + release() + ".0"),
                "paths",
                paths.build(),
                "components",
                Fields.of("schemas", schemas.toFields()));
    }
}

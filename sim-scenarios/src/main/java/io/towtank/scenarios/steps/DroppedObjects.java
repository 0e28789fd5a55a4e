package io.towtank.scenarios.steps;

import io.towtank.core.api.ApiServer;
import io.towtank.core.availability.Workloads;
import io.towtank.core.diagnostic.Diagnostic;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.manifest.Document;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Unstructured;
import io.towtank.core.model.WorkloadTemplate;
import io.towtank.plugins.rollouts.Rollouts;
import io.towtank.scenarios.targets.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the objects of a Helm release that a new rendering lacks. Manifests do not tell whether they are a whole chart,
 * or whether what applies them prunes, so nothing is deleted, and each object that pods depend on is a gap.
 */
public final class DroppedObjects {
    public static final Gap GAP = Gap.hindrance(
            "dropped-object",
            "A change has several objects of a Helm release, or half of them, and lacks one that runs, serves, scales, limits or is used by pods.");

    private static final String RELEASE_NAME = "meta.helm.sh/release-name";
    private static final Set<String> KINDS_THAT_ACT = Set.of(
            Rollouts.KIND.name(),
            "Service",
            "PodDisruptionBudget",
            "HorizontalPodAutoscaler",
            "ScaledObject",
            "LimitRange",
            "Namespace",
            "NodePool",
            "CustomResourceDefinition");

    /** What marks the objects of one release: Helm's annotation in a dump, or the chart's labels in a rendering. */
    private record Release(String mark, String name) {}

    private final List<Document> change;
    private final Map<Release, List<ApiObject>> releases = new LinkedHashMap<>();

    /** Reads the cluster before the change is applied. */
    DroppedObjects(ApiServer server, List<Document> change) {
        this.change = change;
        for (Kind<?> kind : server.kinds()) {
            for (ApiObject object : server.list(kind)) {
                Release release = releaseOf(object);
                if (release != null) {
                    releases.computeIfAbsent(release, absent -> new ArrayList<>())
                            .add(object);
                }
            }
        }
    }

    private static @Nullable Release releaseOf(ApiObject object) {
        Fields annotations = object.meta().annotations();
        if (!object.meta().owners().isEmpty()
                || annotations.has("helm.sh/hook")
                || annotations.string("helm.sh/resource-policy", "").equals("keep")) {
            return null;
        }
        if (annotations.get(RELEASE_NAME) instanceof String name) {
            return new Release(RELEASE_NAME, name);
        }
        String name = releaseNameIn(object.labels());
        return name == null ? null : new Release("labels", name);
    }

    private static @Nullable String releaseNameIn(Labels labels) {
        String mark = "Helm".equals(labels.get("heritage")) ? "release" : "app.kubernetes.io/instance";
        String name = labels.get(mark);
        return name != null
                        && (mark.equals("release")
                                || labels.has("helm.sh/chart")
                                || "Helm".equals(labels.get("app.kubernetes.io/managed-by")))
                ? name
                : null;
    }

    /** The chart's name without its version, or an empty string. */
    private static String chartOf(ApiObject object) {
        String chart = object.labels().get(object.labels().has("helm.sh/chart") ? "helm.sh/chart" : "chart");
        return chart == null ? "" : chart.replaceFirst("-v?\\d+\\.\\d.*", "");
    }

    /** The gaps, once the change has been applied. */
    List<Diagnostic> gaps(ApiServer server) {
        if (releases.isEmpty()) {
            return List.of();
        }
        Set<Key<?>> applied = change.stream().map(each -> keyOf(each, server)).collect(Collectors.toSet());
        List<ApiObject> rendered = applied.stream()
                .<ApiObject>flatMap(key -> Stream.ofNullable(server.get(key)))
                .toList();
        List<Diagnostic> gaps = new ArrayList<>();
        releases.forEach((release, objects) -> {
            for (ApiObject object : dropped(objects, applied, membersAmong(rendered, release, objects))) {
                List<Key<?>> users = usersOf(object, server);
                if (!users.isEmpty()
                        || WorkloadTemplate.KINDS.contains(object.kind())
                        || KINDS_THAT_ACT.contains(object.kind().name())) {
                    gaps.add(GAP.about(object.key(), text(release, users)).affecting(users));
                }
            }
        });
        return gaps;
    }

    static Key<?> keyOf(Document object, ApiServer server) {
        Fields metadata = object.content().object("metadata");
        Kind<?> kind = server.kind(object.apiVersion(), object.kind());
        return kind.key(metadata.string("namespace", ""), metadata.string("name", ""));
    }

    /** The release's old objects, and new ones that the same chart has rendered for it, as after a change of name. */
    private static List<ApiObject> membersAmong(List<ApiObject> rendered, Release release, List<ApiObject> old) {
        Set<Key<?>> keys = old.stream().<Key<?>>map(ApiObject::key).collect(Collectors.toSet());
        Set<String> charts = old.stream().map(DroppedObjects::chartOf).collect(Collectors.toSet());
        return rendered.stream()
                .filter(each -> keys.contains(each.key())
                        || (release.name().equals(releaseNameIn(each.labels()))
                                && releaseOf(each) != null
                                && !chartOf(each).isEmpty()
                                && charts.contains(chartOf(each))))
                .toList();
    }

    /** Another namespace may hold a release of the same name. One object of many is an edit, and no rendering. */
    private static List<ApiObject> dropped(List<ApiObject> release, Set<Key<?>> applied, List<ApiObject> members) {
        Set<String> namespaces = members.stream().map(ApiObject::namespace).collect(Collectors.toSet());
        List<ApiObject> rest = release.stream()
                .filter(each -> !applied.contains(each.key()) && namespaces.contains(each.namespace()))
                .toList();
        return members.size() > 1 || members.size() >= rest.size() ? rest : List.of();
    }

    private static String text(Release release, List<Key<?>> users) {
        return "the change lacks this object of the release " + release.name() + ", so helm upgrade would delete it"
                + (users.isEmpty() ? "" : ", though " + Names.of(users.get(0)) + " uses it")
                + "; it is kept here. To try that, give the cluster a delete step";
    }

    private static List<Key<?>> usersOf(ApiObject object, ApiServer server) {
        String kind = object.kind().name().toLowerCase(Locale.ROOT);
        return Stream.concat(WorkloadTemplate.KINDS.stream(), Stream.of(Rollouts.KIND))
                .flatMap(each -> server.list(each).stream())
                .filter(workload ->
                        (object.namespace().isEmpty() || object.namespace().equals(workload.namespace()))
                                && Workloads.of(server, workload).equals(workload.key())
                                && refers(workload.spec(), false, kind, object.name()))
                .<Key<?>>map(Unstructured::key)
                .toList();
    }

    /** A reference stands under a field that is named after its kind, as {@code configMapKeyRef} and {@code priorityClassName} are. */
    private static boolean refers(@Nullable Object value, boolean underKind, String kind, String name) {
        if (value instanceof Fields fields) {
            return fields.keys().stream()
                    .anyMatch(key -> refers(
                            fields.get(key),
                            underKind || key.toLowerCase(Locale.ROOT).contains(kind),
                            kind,
                            name));
        }
        return value instanceof List<?> list
                ? list.stream().anyMatch(element -> refers(element, underKind, kind, name))
                : underKind && name.equals(value);
    }
}

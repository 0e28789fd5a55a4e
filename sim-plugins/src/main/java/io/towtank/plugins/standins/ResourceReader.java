package io.towtank.plugins.standins;

import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a custom resource by the paths of its stand-in. The resource may have any shape. */
record ResourceReader(StandIn standIn, Unstructured resource, Reporter reporter) {
    private static final List<String> AFFINITIES = List.of("nodeAffinity", "podAffinity", "podAntiAffinity");

    int replicas() {
        Long count = valueAt(standIn.replicas, Long.class, "number");
        return count == null ? 1 : (int) Math.max(0, Math.min(Integer.MAX_VALUE, count));
    }

    /** The pod template, with the resource's own labels beneath those of the template. */
    Fields template() {
        Fields given = Objects.requireNonNullElse(valueAt(standIn.template, Fields.class, "object"), Fields.EMPTY);
        boolean isSpec = !given.has("spec") && !given.has("metadata");
        Fields spec = withPlacement(isSpec ? given : given.object("spec"));
        List<Fields> containers = new ArrayList<>(spec.objects("containers"));
        if (containers.isEmpty()) {
            containers.add(Fields.EMPTY);
        }
        Fields resources = resources();
        if (resources != null) {
            containers.set(0, containers.get(0).with("resources", resources));
        }
        spec = spec.with("containers", completed(containers))
                .withUnlessZero("initContainers", completed(spec.objects("initContainers")));
        Fields metadata = given.object("metadata");
        Fields labels = merged(resource.labels().toFields(), metadata.object("labels"));
        return Fields.of("metadata", metadata.with("labels", labels), "spec", spec);
    }

    static Fields merged(Fields below, Fields above) {
        return Fields.builder().putAll(below).putAll(above).build();
    }

    /** An operator fills in names and images, and adds the volumes that it makes to those of the template. */
    private List<Fields> completed(List<Fields> containers) {
        String name = standIn.kind.name().toLowerCase(Locale.ROOT);
        return containers.stream()
                .map(container -> container
                        .withDefault("name", name)
                        .withDefault("image", name)
                        .without("volumeMounts"))
                .toList();
    }

    /** A resource that asks for nothing anywhere has no resources, and its path is not to blame. */
    private @Nullable Fields resources() {
        if (standIn.resources == null
                || (standIn.resources.all(resource.body()).isEmpty()
                        && !hasRequests(resource.body().get("spec")))) {
            return null;
        }
        Fields found = valueAt(standIn.resources, Fields.class, "object");
        return found != null && (found.has("cpu") || found.has("memory")) ? Fields.of("requests", found) : found;
    }

    private static boolean hasRequests(@Nullable Object value) {
        if (value instanceof Fields fields) {
            return (fields.get("requests") instanceof Fields amounts && (amounts.has("cpu") || amounts.has("memory")))
                    || fields.keys().stream().anyMatch(key -> hasRequests(fields.get(key)));
        }
        return value instanceof List<?> list && list.stream().anyMatch(ResourceReader::hasRequests);
    }

    /** Operators commonly take a pod's rules of placement in their own {@code spec}, or under its {@code affinity}. */
    private Fields withPlacement(Fields podSpec) {
        Fields own = resource.body().get("spec") instanceof Fields spec ? spec : Fields.EMPTY;
        Fields affinity = own.get("affinity") instanceof Fields given ? given : Fields.EMPTY;
        Fields spec = podSpec;
        for (Fields source : List.of(own, affinity)) {
            for (String key :
                    List.of("nodeSelector", "tolerations", "topologySpreadConstraints", "priorityClassName")) {
                spec = spec.has(key) ? spec : spec.withUnlessZero(key, source.get(key));
            }
        }
        Fields rules = spec.object("affinity");
        for (String key : AFFINITIES) {
            rules = affinity.get(key) instanceof Fields rule ? rules.withDefault(key, rule) : rules;
        }
        return spec.withUnlessZero("affinity", rules);
    }

    private <T> @Nullable T valueAt(@Nullable FieldPath path, Class<T> type, String expected) {
        if (path == null) {
            return null;
        }
        List<Object> found = path.all(resource.body());
        if (found.size() == 1 && type.isInstance(found.get(0))) {
            return type.cast(found.get(0));
        }
        reporter.report(
                StandIns.BEYOND.about(resource.key(), "its stand-in finds no single " + expected + " at " + path));
        return null;
    }
}

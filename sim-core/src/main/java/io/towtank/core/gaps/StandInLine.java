package io.towtank.core.gaps;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Proposes the line of a Scenario's {@code standIns} for a custom resource. */
final class StandInLine {
    private record Field(String path, String key, Object value) {}

    private StandInLine() {}

    /** The end of a gap's text. It says StatefulSet, whose pods are the harder to replace. */
    static String advice(Kind<?> kind, @Nullable ApiObject resource) {
        if (kind.group().isEmpty()) {
            return "";
        }
        List<Field> fields = resource instanceof Unstructured custom
                ? breadthFirst(custom.body().get("spec"))
                : List.of();
        return "; the Scenario can say how it runs pods, with standIns: [{kind: " + kind.name() + "." + kind.group()
                + ", like: StatefulSet"
                + entry("replicas", fields, StandInLine::isCount)
                + entry("resources", fields, StandInLine::isResources)
                + entry("template", fields, StandInLine::isTemplate)
                + "}]";
    }

    private static String entry(String name, List<Field> fields, Predicate<Field> test) {
        return fields.stream()
                .filter(test)
                .findFirst()
                .map(Field::path)
                .map(path -> ", " + name + ": " + (path.contains("[") ? "\"" + path + "\"" : path))
                .orElse("");
    }

    private static boolean isCount(Field field) {
        return field.value() instanceof Long
                && (field.key().equals("count") || Operators.COUNTS.contains(field.key()))
                && !List.of("cores", "maxReplicas").contains(field.key());
    }

    /** The resources of one of several containers are read with their template. */
    private static boolean isResources(Field field) {
        return !field.path().contains("ontainers[")
                && field.value() instanceof Fields resources
                && Stream.of("requests", "limits")
                        .anyMatch(key ->
                                resources.get(key) instanceof Fields amounts && Operators.speaksOfPods(key, amounts));
    }

    private static boolean isTemplate(Field field) {
        return field.value() instanceof Fields template
                && template.get("spec") instanceof Fields spec
                && (spec.has("containers") || field.key().equals("podTemplate"));
    }

    /** The fields nearest to the top come first, as deeper ones tend to be about sidecars and backups. */
    private static List<Field> breadthFirst(@Nullable Object spec) {
        List<Field> all = new ArrayList<>(spec == null ? List.of() : List.of(new Field("spec", "spec", spec)));
        for (int i = 0; i < all.size(); i++) {
            String path = all.get(i).path();
            if (all.get(i).value() instanceof Fields fields) {
                fields.forEach((key, value) -> all.add(
                        new Field(path + (key.matches("[\\w-]+") ? "." + key : "['" + key + "']"), key, value)));
            } else if (all.get(i).value() instanceof List<?> list && !list.isEmpty()) {
                all.add(new Field(path + "[0]", "", list.get(0)));
            }
        }
        return all;
    }
}

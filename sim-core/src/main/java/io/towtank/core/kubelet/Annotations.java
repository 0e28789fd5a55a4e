package io.towtank.core.kubelet;

import io.towtank.core.internal.text.Words;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a pod's {@code towtank/} annotations say.
 *
 * @param byContainer under an empty name are those of the whole pod
 */
record Annotations(Map<String, ContainerSettings> byContainer) {
    static final Annotations NONE = new Annotations(Map.of());

    private static final String PREFIX = "towtank/";
    /** In the order of {@link ContainerSettings#FIELDS}. */
    private static final List<String> NAMES =
            List.of("run-for", "exit-code", "ready-after", "stop-after", "image-pull", "cpu", "memory");

    static boolean anyIn(Fields annotations) {
        for (int i = 0; i < annotations.size(); i++) {
            if (annotations.keyAt(i).startsWith(PREFIX)) {
                return true;
            }
        }
        return false;
    }

    /** Throws {@code BadInputException} if an annotation of that pod or workload cannot be read. */
    static void check(Input object) {
        if (object.fields().get("metadata") instanceof Fields meta
                && meta.get("annotations") instanceof Fields annotations
                && anyIn(annotations)) {
            annotations.decoded(
                    Annotations.class, same -> read(object.get("metadata").get("annotations")));
        }
        if (object.fields().get("spec") instanceof Fields spec) {
            for (String field : List.of("template", "jobTemplate")) {
                if (spec.get(field) instanceof Fields) {
                    check(object.get("spec").get(field));
                }
            }
        }
    }

    static Annotations read(Input annotations) {
        Map<String, ContainerSettings> byContainer = new TreeMap<>();
        annotations.entries().forEach((key, value) -> {
            if (key.startsWith(PREFIX)) {
                int dot = key.indexOf('.') < 0 ? key.length() : key.indexOf('.');
                String name = key.substring(PREFIX.length(), dot);
                String suffix = key.substring(dot);
                if (NAMES.contains(name)) {
                    byContainer.computeIfAbsent(
                            suffix.isEmpty() ? "" : suffix.substring(1),
                            container -> ContainerSettings.read(field -> annotations.get(
                                    PREFIX + NAMES.get(ContainerSettings.FIELDS.indexOf(field)) + suffix)));
                } else if (Words.nearest(name, NAMES) != null) {
                    throw value.error(Words.unknown("annotation", name, NAMES));
                }
            }
        });
        return new Annotations(Collections.unmodifiableMap(byContainer));
    }
}

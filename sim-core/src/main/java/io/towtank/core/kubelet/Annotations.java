package io.towtank.core.kubelet;

import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.text.Words;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a pod's {@code towtank/} annotations say.
 *
 * @param byContainer under an empty name are those of the whole pod
 */
public record Annotations(Map<String, ContainerSettings> byContainer) {
    static final Annotations NONE = new Annotations(Map.of());

    private static final String PREFIX = "towtank/";
    private static final Pattern WORD_START = Pattern.compile("(?=[A-Z])");
    /** The fields of a behaviour, with {@code runFor} written as {@code run-for}. */
    private static final List<String> NAMES =
            ContainerSettings.FORM.names().stream().map(Annotations::dashed).toList();

    private static String dashed(String field) {
        return WORD_START.matcher(field).replaceAll("-").toLowerCase(Locale.ROOT);
    }

    static boolean anyIn(Fields annotations) {
        for (int i = 0; i < annotations.size(); i++) {
            if (annotations.keyAt(i).startsWith(PREFIX)) {
                return true;
            }
        }
        return false;
    }

    /** Leaves out the others' annotations, in which replicas may differ. */
    static Fields own(Fields annotations) {
        Fields own = annotations;
        for (int i = 0; i < annotations.size(); i++) {
            own = annotations.keyAt(i).startsWith(PREFIX) ? own : own.without(annotations.keyAt(i));
        }
        return own;
    }

    /** Throws {@code BadInputException} if an annotation of that pod, or of that pod template, cannot be read. */
    public static void checkPod(Input pod) {
        Input annotations = annotationsOf(pod);
        if (annotations != null) {
            annotations.fields().decoded(Annotations.class, same -> read(annotations));
        }
    }

    /** Checks the pod template of any other object, and warns of annotations that have been put beside it. */
    public static void checkOther(Input object, Reporter reporter) {
        Input misplaced = annotationsOf(object);
        if (misplaced != null) {
            misplaced.entries().forEach((key, value) -> {
                if (key.startsWith(PREFIX) && Words.nearest(nameIn(key), NAMES) != null) {
                    reporter.mistake(
                            "misplaced-annotation",
                            value.error("has no effect here: it belongs on a pod, or on the pod template"));
                }
            });
        }
        if (object.fields().get("spec") instanceof Fields spec) {
            if (spec.get("template") instanceof Fields) {
                checkPod(object.get("spec").get("template"));
            }
            if (spec.get("jobTemplate") instanceof Fields) {
                checkOther(object.get("spec").get("jobTemplate"), reporter);
            }
        }
    }

    /** {@code null} unless some of them are Towtank's. */
    private static @Nullable Input annotationsOf(Input object) {
        boolean any = object.fields().get("metadata") instanceof Fields meta
                && meta.get("annotations") instanceof Fields annotations
                && anyIn(annotations);
        return any ? object.get("metadata").get("annotations") : null;
    }

    /** What stands between the prefix and any {@code .CONTAINER}. */
    private static String nameIn(String key) {
        return key.substring(PREFIX.length(), key.indexOf('.') < 0 ? key.length() : key.indexOf('.'));
    }

    static Annotations read(Input annotations) {
        Map<String, ContainerSettings> byContainer = new TreeMap<>();
        annotations.entries().forEach((key, value) -> {
            if (key.startsWith(PREFIX)) {
                String name = nameIn(key);
                if (!NAMES.contains(name)) {
                    throw value.error(Words.unknown("annotation", name, NAMES));
                }
                String suffix = key.substring(PREFIX.length() + name.length());
                byContainer.computeIfAbsent(
                        suffix.isEmpty() ? "" : suffix.substring(1),
                        container -> ContainerSettings.read(field -> annotations.get(PREFIX + dashed(field) + suffix)));
            }
        });
        return new Annotations(Collections.unmodifiableMap(byContainer));
    }
}

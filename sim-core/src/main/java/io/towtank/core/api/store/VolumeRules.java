package io.towtank.core.api.store;

import static io.towtank.core.api.store.Rules.inside;
import static io.towtank.core.api.store.Rules.invalid;
import static io.towtank.core.api.store.Rules.oneOf;
import static io.towtank.core.api.store.Rules.required;

import io.towtank.core.model.Fields;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** Validates the specs of claims and volumes, after their defaults. */
final class VolumeRules {
    private VolumeRules() {}

    static void claim(Fields spec) {
        accessModes(spec);
        inside(spec, "selector", NameRules::selector);
        if (!spec.object("resources").object("requests").has("storage")) {
            throw required("resources[storage]", "");
        }
    }

    static void volume(Fields spec) {
        accessModes(spec);
        if (!spec.object("capacity").has("storage")) {
            throw required("capacity", "");
        }
        oneOf(spec, "persistentVolumeReclaimPolicy", "Delete", "Recycle", "Retain");
        if (spec.has("local") && !spec.has("nodeAffinity")) {
            throw required("nodeAffinity", "Local volume requires node affinity");
        }
        inside(spec, "nodeAffinity", affinity -> inside(affinity, "required", NameRules::nodeSelector));
    }

    private static void accessModes(Fields spec) {
        List<String> modes = spec.strings("accessModes");
        if (modes.isEmpty()) {
            throw required("accessModes", "at least 1 access mode is required");
        }
        modes.forEach(mode -> oneOf(
                Fields.of("accessModes", mode),
                "accessModes",
                "ReadOnlyMany",
                "ReadWriteMany",
                "ReadWriteOnce",
                "ReadWriteOncePod"));
        oneOf(spec, "volumeMode", "Block", "Filesystem");
    }

    /** The annotation may only give way to a {@code storageClassName} of the same class. */
    static void classAnnotation(Unstructured before, Unstructured after) {
        String old = before.meta().annotations().string(StorageClasses.CLASS_ANNOTATION, "");
        String given = after.meta().annotations().string(StorageClasses.CLASS_ANNOTATION, "");
        boolean movedToSpec = !before.spec().has("storageClassName")
                && StorageClasses.nameOf(after).equals(old);
        if (!given.equals(old) && !movedToSpec) {
            throw invalid("metadata.annotations." + StorageClasses.CLASS_ANNOTATION, given, "field is immutable");
        }
    }
}

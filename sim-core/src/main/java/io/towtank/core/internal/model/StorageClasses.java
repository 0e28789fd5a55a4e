package io.towtank.core.internal.model;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The rule that admission and the volume controller share for a claim that names no class. */
public final class StorageClasses {
    private StorageClasses() {}

    /** Of several default classes the newest counts, and then the first by name. */
    public static Optional<Unstructured> defaultAmong(List<Unstructured> classes) {
        return classes.stream()
                .filter(StorageClasses::isDefault)
                .min(Comparator.comparingLong(
                                (Unstructured each) -> -each.meta().creationTime())
                        .thenComparing(Unstructured::name));
    }

    private static boolean isDefault(Unstructured storageClass) {
        Fields annotations = storageClass.meta().annotations();
        return "true".equals(annotations.get("storageclass.kubernetes.io/is-default-class"))
                || "true".equals(annotations.get("storageclass.beta.kubernetes.io/is-default-class"));
    }
}

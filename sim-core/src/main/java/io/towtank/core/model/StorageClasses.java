package io.towtank.core.model;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What admission, the kubelet, the scheduler and the volume controller read alike in storage classes. */
public final class StorageClasses {
    /** The older way to name a class, which wins over {@code spec.storageClassName}. */
    public static final String CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

    private StorageClasses() {}

    /** The class of a claim or a volume; empty if it has none. */
    public static String nameOf(Unstructured object) {
        return object.meta()
                .annotations()
                .string(CLASS_ANNOTATION, object.spec().string("storageClassName", ""));
    }

    /** An empty name asks for a volume without a class, which is not the same as naming none. */
    public static boolean namesNone(Unstructured claim) {
        return !claim.spec().has("storageClassName")
                && !claim.meta().annotations().has(CLASS_ANNOTATION);
    }

    /** Of several default classes the newest counts, and then the first by name. */
    public static Optional<Unstructured> defaultAmong(List<Unstructured> classes) {
        return classes.stream()
                .filter(StorageClasses::isDefault)
                .min(Comparator.comparingLong(
                                (Unstructured each) -> -each.meta().creationTime())
                        .thenComparing(Unstructured::name));
    }

    /** Whether the class leaves the choice of a volume, or of its place, to the scheduler. */
    public static boolean waitsForConsumer(@Nullable Unstructured storageClass) {
        return storageClass != null
                && storageClass.body().string("volumeBindingMode", "").equals("WaitForFirstConsumer");
    }

    private static boolean isDefault(Unstructured storageClass) {
        Fields annotations = storageClass.meta().annotations();
        return "true".equals(annotations.get("storageclass.kubernetes.io/is-default-class"))
                || "true".equals(annotations.get("storageclass.beta.kubernetes.io/is-default-class"));
    }
}

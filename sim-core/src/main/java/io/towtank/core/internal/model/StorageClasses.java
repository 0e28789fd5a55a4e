package io.towtank.core.internal.model;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What admission, the kubelet, the scheduler and the volume controller read alike in storage classes. */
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

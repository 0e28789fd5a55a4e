package io.towtank.plugins.internal;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;

/** The scheduler and the volume controller both reserve volumes for claims, and do it alike. */
public final class ClaimRefs {
    private ClaimRefs() {}

    /** What a volume's {@code claimRef} says of that claim. */
    public static Fields to(Unstructured claim) {
        return Fields.of(
                "apiVersion",
                "v1",
                "kind",
                "PersistentVolumeClaim",
                "namespace",
                claim.namespace(),
                "name",
                claim.name(),
                "uid",
                claim.uid());
    }

    /** The volume, pointing at that claim. One that pointed at none is marked as not being a user's choice. */
    public static Unstructured reserve(Unstructured volume, Unstructured claim) {
        Unstructured reserved = volume.withSpec(volume.spec().with("claimRef", to(claim)));
        return volume.spec().object("claimRef").isEmpty()
                ? reserved.withMeta(volume.meta().withAnnotation("pv.kubernetes.io/bound-by-controller", "yes"))
                : reserved;
    }
}

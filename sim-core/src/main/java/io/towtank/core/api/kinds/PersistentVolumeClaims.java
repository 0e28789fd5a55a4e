package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.required;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Requirement;
import io.towtank.core.model.Resources;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Map;

final class PersistentVolumeClaims extends SpecRules {
    private static final String OF_CLASS = ".storageclass.storage.k8s.io/";

    PersistentVolumeClaims() {
        super(Kind.PERSISTENT_VOLUME_CLAIM);
        addPluralQuota();
        addSubresources("status");
        addImmutable("spec.accessModes", "spec.selector", "spec.volumeMode");
    }

    @Override
    public Unstructured withDefaults(Unstructured claim) {
        return super.withDefaults(claim).withStatus(fill(claim.status(), Fields.of("phase", "Pending")));
    }

    @Override
    Fields defaultSpec(Fields spec) {
        return PodDefaults.claimSpec(spec);
    }

    @Override
    void validateSpec(Fields spec) {
        validateClaim(spec);
    }

    static void validateClaim(Fields spec) {
        PersistentVolumes.accessModes(spec);
        inside(spec, "selector", NameRules::selector);
        if (!spec.object("resources").object("requests").has("storage")) {
            throw required("resources[storage]", "");
        }
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        super.validateUpdate(before, after);
        immutableOnceSet(before, after, "volumeName");
        immutableOnceSet(before, after, "storageClassName");
    }

    /** The annotation may only give way to a {@code storageClassName} of the same class. */
    @Override
    public void validateStatusAndMetadata(Unstructured before, Unstructured after) {
        String old = before.meta().annotations().string(StorageClasses.CLASS_ANNOTATION, "");
        String given = after.meta().annotations().string(StorageClasses.CLASS_ANNOTATION, "");
        boolean movedToSpec = !before.spec().has("storageClassName")
                && StorageClasses.nameOf(after).equals(old);
        if (!given.equals(old) && !movedToSpec) {
            throw invalid("metadata.annotations." + StorageClasses.CLASS_ANNOTATION, given, "field is immutable");
        }
    }

    @Override
    public boolean usesQuota(String resource) {
        return super.usesQuota(resource) || resource.equals("requests.storage") || resource.contains(OF_CLASS);
    }

    /** A claim is charged in whole bytes, and for what it was allocated if that is more than it requests. */
    @Override
    public Map<String, Quantity> quotaUsage(Unstructured claim, long now) {
        Map<String, Quantity> usage = super.quotaUsage(claim, now);
        Quantity requested = storageIn(claim.spec().object("resources").object("requests"));
        Quantity allocated = storageIn(claim.status().object("allocatedResources"));
        Quantity storage = allocated.compareTo(requested) > 0 ? allocated : requested;
        Quantity bytes = Quantity.parse(storage.whole());
        storage = bytes.compareTo(storage) > 0 ? bytes : storage;
        usage.put("requests.storage", storage);
        String storageClass = StorageClasses.nameOf(claim);
        if (!storageClass.isEmpty()) {
            usage.put(storageClass + OF_CLASS + "persistentvolumeclaims", Quantity.parse(1L));
            usage.put(storageClass + OF_CLASS + "requests.storage", storage);
        }
        return usage;
    }

    private static Quantity storageIn(Fields resources) {
        return Resources.quantities(resources).getOrDefault("storage", Quantity.ZERO);
    }

    @Override
    protected boolean inQuotaScope(Unstructured claim, Requirement scope) {
        return scope.key().equals("VolumeAttributesClass")
                && scope.accepts(claim.spec().string("volumeAttributesClassName"));
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                PersistentVolumes.phase(),
                Column.text("Volume", "spec.volumeName", ""),
                Column.text("Capacity", "status.capacity.storage", ""),
                PersistentVolumes.modes("status"),
                Column.of("StorageClass", row -> StorageClasses.nameOf((Unstructured) row.object())),
                Column.AGE);
    }
}

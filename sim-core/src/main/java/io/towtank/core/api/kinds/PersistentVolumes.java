package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.canonical;
import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.StorageClasses;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class PersistentVolumes extends SpecRules {
    PersistentVolumes() {
        super(Kind.PERSISTENT_VOLUME);
        addSubresources("status");
    }

    @Override
    public Unstructured withDefaults(Unstructured volume) {
        return super.withDefaults(volume).withStatus(fill(volume.status(), Fields.of("phase", "Pending")));
    }

    @Override
    Fields defaultSpec(Fields spec) {
        return fill(
                canonical(spec, "capacity"),
                Fields.of("persistentVolumeReclaimPolicy", "Retain", "volumeMode", "Filesystem"));
    }

    @Override
    void validateSpec(Fields spec) {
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

    static void accessModes(Fields spec) {
        List<String> modes = spec.strings("accessModes");
        if (modes.isEmpty()) {
            throw required("accessModes", "at least 1 access mode is required");
        }
        String[] supported = {"ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"};
        modes.forEach(mode -> oneOf(Fields.of("accessModes", mode), "accessModes", supported));
        oneOf(spec, "volumeMode", "Block", "Filesystem");
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        super.validateUpdate(before, after);
        immutableOnceSet(before, after, "nodeAffinity");
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("Capacity", "spec.capacity.storage", ""),
                modes("spec"),
                Column.text("Reclaim Policy", "spec.persistentVolumeReclaimPolicy", ""),
                phase(),
                Column.of(
                        "Claim",
                        row -> row.objects("spec.claimRef").isEmpty()
                                ? ""
                                : row.text("spec.claimRef.namespace", "") + "/" + row.text("spec.claimRef.name", "")),
                Column.of("StorageClass", row -> StorageClasses.nameOf((Unstructured) row.object())),
                Column.AGE);
    }

    static Column phase() {
        return Column.of("Status", row -> row.object().isTerminating() ? "Terminating" : row.text("status.phase", ""));
    }

    static Column modes(String part) {
        return Column.of(
                "Access Modes",
                row -> row.text(part + ".accessModes[*]", "")
                        .replace("ReadWriteOnce", "RWO")
                        .replace("RWOPod", "RWOP")
                        .replace("ReadOnlyMany", "ROX")
                        .replace("ReadWriteMany", "RWX"));
    }
}

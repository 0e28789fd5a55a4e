package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.oneOf;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class StorageClassRules extends KindRules<Unstructured> {
    StorageClassRules() {
        super(Kind.STORAGE_CLASS);
        addImmutable("provisioner", "parameters", "reclaimPolicy", "volumeBindingMode");
    }

    @Override
    public Unstructured withDefaults(Unstructured object) {
        return object.withBody(
                fill(object.body(), Fields.of("reclaimPolicy", "Delete", "volumeBindingMode", "Immediate")));
    }

    @Override
    public void validate(Unstructured object) {
        Validation.text(object.body(), "provisioner");
        oneOf(object.body(), "volumeBindingMode", "Immediate", "WaitForFirstConsumer");
        oneOf(object.body(), "reclaimPolicy", "Delete", "Retain");
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("Provisioner", "provisioner", ""),
                Column.text("ReclaimPolicy", "reclaimPolicy", ""),
                Column.text("VolumeBindingMode", "volumeBindingMode", ""),
                Column.text("AllowVolumeExpansion", "allowVolumeExpansion", "false"),
                Column.AGE);
    }
}

package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class Namespaces extends KindRules<Unstructured> {
    Namespaces() {
        super(Kind.NAMESPACE);
        addSubresources("status", "finalize");
        addMergeKeys("finalizers");
        addSelectableFields("status.phase");
    }

    @Override
    public Unstructured withDefaults(Unstructured namespace) {
        Labels labels = namespace.labels().with("kubernetes.io/metadata.name", namespace.name());
        Fields status = namespace.status().withDefault("phase", namespace.isTerminating() ? "Terminating" : "Active");
        return namespace.withMeta(namespace.meta().withLabels(labels)).withStatus(status);
    }

    @Override
    public Unstructured prepareCreate(Unstructured namespace) {
        return namespace.isTerminating()
                ? namespace
                : namespace.withSpec(Edits.including(namespace.spec(), "finalizers", "kubernetes"));
    }

    @Override
    public void validateName(String name) {
        NameRules.label("metadata.name", name);
    }

    /** Its defaults are in its labels and its status. */
    @Override
    public boolean sameContent(Unstructured before, Unstructured after) {
        return false;
    }

    @Override
    public List<Column> columns() {
        return List.of(Column.NAME, Column.text("Status", "status.phase", ""), Column.AGE);
    }
}

package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

class ReplicaSets extends SpecRules {
    ReplicaSets(Kind<Unstructured> kind) {
        super(kind);
        addSubresources("status");
        addCategory("all");
        addScale("spec.replicas", "status.replicas", null);
        addSelectableFields("status.replicas");
    }

    ReplicaSets() {
        this(Kind.REPLICA_SET);
        addImmutable("spec.selector");
    }

    @Override
    Fields defaultSpec(Fields spec) {
        return Templates.withDefaults(spec).withDefault("replicas", 1);
    }

    @Override
    void validateSpec(Fields spec) {
        Templates.validateReplicated(spec);
    }

    @Override
    public String fieldValue(Unstructured set, String field) {
        return Long.toString(set.status().number("replicas", 0));
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.number("Desired", "spec.replicas"),
                Column.number("Current", "status.replicas"),
                Column.number("Ready", "status.readyReplicas"),
                Column.AGE,
                Templates.containers(),
                Templates.images(),
                Templates.selector());
    }
}

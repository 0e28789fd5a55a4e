package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.required;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

final class ReplicationControllers extends ReplicaSets {
    ReplicationControllers() {
        super(Kind.REPLICATION_CONTROLLER);
        addPluralQuota();
    }

    @Override
    Fields defaultSpec(Fields spec) {
        return super.defaultSpec(spec).withDefault("selector", Templates.labels(spec));
    }

    /** Its selector is a plain map of labels. */
    @Override
    void validateSpec(Fields spec) {
        if (spec.object("selector").isEmpty()) {
            throw required("selector", "");
        }
        Templates.validateReplicated(spec.with("selector", Fields.of("matchLabels", spec.object("selector"))));
    }

    @Override
    public Fields generationFields(Unstructured controller) {
        return controller.spec();
    }
}

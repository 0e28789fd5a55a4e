package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Validation.amount;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;

import io.towtank.core.api.rules.Column;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.List;

final class Deployments extends SpecRules {
    Deployments() {
        super(Kind.DEPLOYMENT);
        addSubresources("status");
        addCategory("all");
        addScale("spec.replicas", "status.replicas", null);
        addImmutable("spec.selector");
    }

    @Override
    Fields defaultSpec(Fields spec) {
        Fields defaults = Fields.of("replicas", 1, "revisionHistoryLimit", 10, "progressDeadlineSeconds", 600);
        Fields rolling = Fields.of("maxUnavailable", "25%", "maxSurge", "25%");
        return Templates.withRollingUpdate(fill(Templates.withDefaults(spec), defaults), "strategy", rolling);
    }

    @Override
    void validateSpec(Fields spec) {
        Templates.validateReplicated(spec);
        long deadline = spec.number("progressDeadlineSeconds", 0);
        if (deadline <= spec.number("minReadySeconds", 0)) {
            throw invalid("progressDeadlineSeconds", deadline, "must be greater than minReadySeconds");
        }
        inside(spec, "strategy", strategy -> {
            if (oneOf(strategy, "type", "Recreate", "RollingUpdate").equals("Recreate")
                    && strategy.has("rollingUpdate")) {
                throw forbidden("rollingUpdate", "may not be specified when strategy `type` is 'Recreate'");
            }
            inside(strategy, "rollingUpdate", update -> {
                if (amount(update, "maxUnavailable", true) + amount(update, "maxSurge", false) == 0) {
                    throw invalid("maxUnavailable", update.get("maxUnavailable"), "may not be 0 when `maxSurge` is 0");
                }
            });
        });
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.ratio("Ready", "status.readyReplicas", "spec.replicas"),
                Column.number("Up-to-date", "status.updatedReplicas"),
                Column.number("Available", "status.availableReplicas"),
                Column.AGE,
                Templates.containers(),
                Templates.images(),
                Templates.selector());
    }
}

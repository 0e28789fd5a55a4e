package io.towtank.plugins.rollouts;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** The kind Rollout. A spec that the real controller would mark {@code InvalidSpec} is refused here. */
final class RolloutRules extends KindRules<Unstructured> {
    static final Kind<Unstructured> KIND = Kind.namespaced("argoproj.io/v1alpha1", "Rollout", "ro");

    RolloutRules() {
        super(KIND);
        addSubresources("status");
        addScale("spec.replicas", "status.HPAReplicas", "status.selector");
        addPodTemplate();
    }

    /** Beside a {@code workloadRef}, the real controller stores a template without containers. */
    @Override
    public Unstructured withDefaults(Unstructured rollout) {
        Fields spec = rollout.spec().withDefault("replicas", 1);
        boolean blank = spec.has("workloadRef")
                && spec.object("template").object("spec").list("containers").isEmpty();
        return rollout.withSpec(blank ? spec.without("template") : spec);
    }

    @Override
    public void validate(Unstructured rollout) {
        Validation.inside(rollout.body(), "spec", RolloutSpec::validate);
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.number("Desired", "spec.replicas"),
                Column.number("Current", "status.replicas"),
                Column.number("Up-to-date", "status.updatedReplicas"),
                Column.number("Available", "status.availableReplicas"),
                Column.AGE);
    }
}

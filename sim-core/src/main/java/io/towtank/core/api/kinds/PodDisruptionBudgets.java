package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.amount;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

final class PodDisruptionBudgets extends KindRules<Unstructured> {
    PodDisruptionBudgets() {
        super(Kind.POD_DISRUPTION_BUDGET);
        addSubresources("status");
        addMergeKeys("selector");
    }

    @Override
    public void validate(Unstructured budget) {
        inside(budget.body(), "spec", spec -> {
            if (spec.has("minAvailable") && spec.has("maxUnavailable")) {
                throw invalid("", spec, "minAvailable and maxUnavailable cannot be both set");
            }
            amount(spec, "minAvailable", true);
            amount(spec, "maxUnavailable", true);
            inside(spec, "selector", NameRules::selector);
            oneOf(spec, "unhealthyPodEvictionPolicy", "AlwaysAllow", "IfHealthyBudget");
        });
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("Min Available", "spec.minAvailable", "N/A"),
                Column.text("Max Unavailable", "spec.maxUnavailable", "N/A"),
                Column.number("Allowed Disruptions", "status.disruptionsAllowed"),
                Column.AGE);
    }
}

package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.amount;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;

import io.towtank.core.api.rules.Column;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import java.util.List;

final class DaemonSets extends SpecRules {
    DaemonSets() {
        super(Kind.DAEMON_SET);
        addSubresources("status");
        addCategory("all");
        addImmutable("spec.selector");
    }

    @Override
    Fields defaultSpec(Fields spec) {
        Fields filled = Templates.withDefaults(spec).withDefault("revisionHistoryLimit", 10);
        return Templates.withRollingUpdate(filled, "updateStrategy", Fields.of("maxUnavailable", 1, "maxSurge", 0));
    }

    @Override
    void validateSpec(Fields spec) {
        Templates.validateReplicated(spec);
        inside(spec, "updateStrategy", strategy -> {
            if (oneOf(strategy, "type", "RollingUpdate", "OnDelete").equals("RollingUpdate")) {
                inside(strategy, "rollingUpdate", DaemonSets::rollingUpdate);
            }
        });
    }

    private static void rollingUpdate(Fields update) {
        boolean surges = amount(update, "maxSurge", true) > 0;
        if (surges == (amount(update, "maxUnavailable", true) > 0)) {
            throw surges
                    ? invalid("maxSurge", update.get("maxSurge"), "may not be set when maxUnavailable is non-zero")
                    : required("maxUnavailable", "cannot be 0 when maxSurge is 0");
        }
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.number("Desired", "status.desiredNumberScheduled"),
                Column.number("Current", "status.currentNumberScheduled"),
                Column.number("Ready", "status.numberReady"),
                Column.number("Up-to-date", "status.updatedNumberScheduled"),
                Column.number("Available", "status.numberAvailable"),
                Column.of(
                        "Node Selector",
                        row -> Column.joined(row.objects("spec.template.spec.nodeSelector").stream()
                                .flatMap(labels ->
                                        labels.keys().stream().sorted().map(key -> key + "=" + labels.get(key))))),
                Column.AGE,
                Templates.containers(),
                Templates.images(),
                Templates.selector());
    }
}

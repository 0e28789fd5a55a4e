package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.fill;
import static io.towtank.core.api.rules.Edits.present;
import static io.towtank.core.api.rules.Validation.between;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.requiredOneOf;
import static io.towtank.core.api.rules.Validation.under;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;

final class HorizontalPodAutoscalers extends SpecRules {
    HorizontalPodAutoscalers() {
        super(Kind.HORIZONTAL_POD_AUTOSCALER);
        addSubresources("status");
        addCategory("all");
    }

    @Override
    public Unstructured withDefaults(Unstructured autoscaler) {
        return super.withDefaults(autoscaler
                .withBody(autoscaler.body().with("apiVersion", "autoscaling/v2"))
                .withStatus(autoscaler.status().without("currentCPUUtilizationPercentage")));
    }

    /** Also turns the spec of {@code autoscaling/v1} into that of {@code v2}. */
    @Override
    Fields defaultSpec(Fields given) {
        String oldTarget = "targetCPUUtilizationPercentage";
        Fields spec = given.without(oldTarget).withDefault("minReplicas", 1);
        if (given.has(oldTarget) || spec.list("metrics").isEmpty()) {
            Fields target = Fields.of("type", "Utilization", "averageUtilization", given.number(oldTarget, 80));
            spec = spec.with(
                    "metrics",
                    List.of(Fields.of("type", "Resource", "resource", Fields.of("name", "cpu", "target", target))));
        }
        Fields doubling = Fields.of("type", "Percent", "value", 100, "periodSeconds", 15);
        Fields fourPods = Fields.of("type", "Pods", "value", 4, "periodSeconds", 15);
        Fields up = Fields.of(
                "stabilizationWindowSeconds", 0, "selectPolicy", "Max", "policies", List.of(fourPods, doubling));
        Fields down = Fields.of("selectPolicy", "Max", "policies", List.of(doubling));
        return present(
                spec,
                "behavior",
                behavior -> behavior.edit("scaleUp", rules -> fill(rules, up))
                        .edit("scaleDown", rules -> fill(rules, down)));
    }

    @Override
    void validateSpec(Fields spec) {
        under(
                "scaleTargetRef",
                () -> List.of("kind", "name").forEach(key -> Validation.text(spec.object("scaleTargetRef"), key)));
        Templates.validateCount(spec, "maxReplicas");
        if (spec.number("minReplicas", 1) < 1) {
            throw invalid("minReplicas", spec.get("minReplicas"), "must be greater than or equal to 1");
        }
        if (spec.number("maxReplicas", 0) < spec.number("minReplicas", 1)) {
            throw invalid(
                    "maxReplicas", spec.number("maxReplicas", 0), "must be greater than or equal to `minReplicas`");
        }
        forEach(spec, "metrics", metric -> {
            String type = requiredOneOf(metric, "type", "ContainerResource", "External", "Object", "Pods", "Resource");
            String source = Character.toLowerCase(type.charAt(0)) + type.substring(1);
            if (!metric.has(source)) {
                throw required(source, "must populate information for the given metric source");
            }
            under(source + ".target", () -> {
                Fields target = metric.object(source).object("target");
                requiredOneOf(target, "type", "Utilization", "Value", "AverageValue");
                between(target, "averageUtilization", 1, Integer.MAX_VALUE);
                if (!target.has("averageUtilization") && !target.has("averageValue") && !target.has("value")) {
                    throw required("averageUtilization", "must set either a target raw value or a target utilization");
                }
            });
        });
        for (String side : List.of("scaleUp", "scaleDown")) {
            inside(
                    spec,
                    "behavior",
                    behavior -> inside(behavior, side, rules -> {
                        between(rules, "stabilizationWindowSeconds", 0, 3600);
                        oneOf(rules, "selectPolicy", "Disabled", "Max", "Min");
                        forEach(rules, "policies", policy -> {
                            requiredOneOf(policy, "type", "Percent", "Pods");
                            between(policy.withDefault("value", 0), "value", 1, Integer.MAX_VALUE);
                            between(policy.withDefault("periodSeconds", 0), "periodSeconds", 1, 1800);
                        });
                    }));
        }
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.of(
                        "Reference",
                        row -> row.text("spec.scaleTargetRef.kind", "") + "/"
                                + row.text("spec.scaleTargetRef.name", "")),
                Column.of("Targets", HorizontalPodAutoscalers::targets),
                Column.text("MinPods", "spec.minReplicas", "<unset>"),
                Column.number("MaxPods", "spec.maxReplicas"),
                Column.number("Replicas", "status.currentReplicas"),
                Column.AGE);
    }

    private static String targets(Column.Row row) {
        List<String> targets = new ArrayList<>();
        for (int i = 0; i < row.objects("spec.metrics[*]").size(); i++) {
            String wanted = "spec.metrics[" + i + "].resource.";
            boolean percent = row.text(wanted + "target.type", "").equals("Utilization");
            String measure = percent ? "averageUtilization" : "averageValue";
            String unit = percent ? "%" : "";
            String current = row.text("status.currentMetrics[" + i + "].resource.current." + measure, "");
            targets.add(
                    row.text(wanted + "name", "").isEmpty()
                            ? "<unknown>"
                            : row.text(wanted + "name", "") + ": " + (current.isEmpty() ? "<unknown>" : current + unit)
                                    + "/" + row.text(wanted + "target." + measure, "") + unit);
        }
        return targets.isEmpty() ? Column.NONE : String.join(", ", targets);
    }
}

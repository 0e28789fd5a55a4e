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

import io.towtank.core.actor.Release;
import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

final class HorizontalPodAutoscalers extends SpecRules {
    private final boolean scalesToZero;

    HorizontalPodAutoscalers(Release release) {
        super(Kind.HORIZONTAL_POD_AUTOSCALER);
        scalesToZero = release.has(Release.Feature.HPA_SCALE_TO_ZERO);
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

    /** A cluster that has stored a minimum of 0 has the gate on, whatever its release. */
    @Override
    public void validateCreate(Unstructured autoscaler, boolean snapshot) {
        validateMinimum(autoscaler, snapshot);
        validate(autoscaler);
    }

    @Override
    public void validateUpdate(Unstructured before, Unstructured after) {
        validateMinimum(after, before.spec().number("minReplicas", 1) == 0);
        super.validateUpdate(before, after);
    }

    private void validateMinimum(Unstructured autoscaler, boolean wasZero) {
        long least = scalesToZero || wasZero ? 0 : 1;
        long minimum = autoscaler.spec().number("minReplicas", 1);
        if (minimum < least) {
            throw invalid("spec.minReplicas", minimum, "must be greater than or equal to " + least);
        }
    }

    @Override
    void validateSpec(Fields spec) {
        under(
                "scaleTargetRef",
                () -> List.of("kind", "name").forEach(key -> Validation.text(spec.object("scaleTargetRef"), key)));
        Templates.validateCount(spec, "maxReplicas");
        if (spec.number("maxReplicas", 0) == 0) {
            throw invalid("maxReplicas", 0, "must be greater than 0");
        }
        if (spec.number("minReplicas", 1) == 0
                && spec.objects("metrics").stream()
                        .noneMatch(metric -> metric.has("object") || metric.has("external"))) {
            throw Validation.forbidden(
                    "metrics",
                    "must specify at least one Object or External metric to support scaling to zero replicas");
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
                        Object tolerance = rules.get("tolerance");
                        if (tolerance != null && Quantity.parse(tolerance).signum() < 0) {
                            throw invalid("tolerance", tolerance, "must be greater than or equal to 0");
                        }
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

    private static String signalTarget(Column.Row row, int index, String type) {
        String source = "[" + index + "]." + type.toLowerCase(Locale.ROOT);
        String measure =
                row.text("spec.metrics" + source + ".target.averageValue", "").isEmpty() ? "value" : "averageValue";
        return row.text("status.currentMetrics" + source + ".current." + measure, "<unknown>") + "/"
                + row.text("spec.metrics" + source + ".target." + measure, "")
                + (measure.equals("value") || type.equals("Pods") ? "" : " (avg)");
    }

    private static String targets(Column.Row row) {
        List<String> targets = new ArrayList<>();
        for (int i = 0; i < row.objects("spec.metrics[*]").size(); i++) {
            String type = row.text("spec.metrics[" + i + "].type", "");
            if (!type.endsWith("Resource")) {
                targets.add(signalTarget(row, i, type));
                continue;
            }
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

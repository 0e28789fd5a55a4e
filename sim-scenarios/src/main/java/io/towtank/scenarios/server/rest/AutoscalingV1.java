package io.towtank.scenarios.server.rest;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Converts an HPA between {@code autoscaling/v2} and {@code v1}, which keeps in annotations what it has no field for. */
final class AutoscalingV1 {
    static final String API_VERSION = "autoscaling/v1";
    private static final String METRICS = "autoscaling.alpha.kubernetes.io/metrics";
    private static final String CURRENT_METRICS = "autoscaling.alpha.kubernetes.io/current-metrics";
    private static final String CONDITIONS = "autoscaling.alpha.kubernetes.io/conditions";
    private static final String BEHAVIOR = "autoscaling.alpha.kubernetes.io/behavior";
    private static final String CPU_TARGET = "targetCPUUtilizationPercentage";
    private static final String CPU_CURRENT = "currentCPUUtilizationPercentage";
    private static final List<String> MEASURES = List.of("averageUtilization", "averageValue", "value");

    private AutoscalingV1() {}

    static Fields fromV2(Fields hpa) {
        Fields spec = hpa.object("spec");
        Fields status = hpa.object("status");
        List<Fields> metrics = spec.objects("metrics");
        List<Fields> others = metrics.stream()
                .filter(each -> cpu(List.of(each), "target") == null)
                .toList();
        Fields annotations = hpa.object("metadata")
                .object("annotations")
                .with(
                        METRICS,
                        json(others.stream()
                                .map(each -> flattened(each, "target"))
                                .toList()))
                .with(
                        CURRENT_METRICS,
                        json(status.objects("currentMetrics").stream()
                                .map(each -> flattened(each, "current"))
                                .toList()))
                .with(CONDITIONS, json(status.list("conditions")))
                .with(
                        BEHAVIOR,
                        spec.has("behavior")
                                ? Json.text(renamed(spec.object("behavior"), AutoscalingV1::upper))
                                : null);
        return hpa.edit("metadata", metadata -> metadata.withUnlessZero("annotations", annotations))
                .with("spec", spec.without(List.of("metrics", "behavior")).with(CPU_TARGET, cpu(metrics, "target")))
                .with(
                        "status",
                        status.without(List.of("currentMetrics", "conditions"))
                                .with(CPU_CURRENT, cpu(status.objects("currentMetrics"), "current")));
    }

    static Fields toV2(Fields hpa) {
        Fields annotations = hpa.object("metadata").object("annotations");
        List<Fields> metrics = new ArrayList<>();
        parsed(annotations, METRICS).objects(METRICS).forEach(each -> metrics.add(nested(each, "target")));
        Long target = hpa.object("spec").number(CPU_TARGET);
        if (target != null) {
            Fields cpu = Fields.of("name", "cpu", "targetAverageUtilization", target);
            metrics.add(nested(Fields.of("type", "Resource", "resource", cpu), "target"));
        }
        Fields spec = hpa.object("spec")
                .without(CPU_TARGET)
                .withUnlessZero("metrics", metrics)
                .withUnlessZero(
                        "behavior", renamed(parsed(annotations, BEHAVIOR).object(BEHAVIOR), AutoscalingV1::lower));
        Fields status = hpa.object("status")
                .without(CPU_CURRENT)
                .withUnlessZero("conditions", parsed(annotations, CONDITIONS).objects(CONDITIONS))
                .withUnlessZero(
                        "currentMetrics",
                        parsed(annotations, CURRENT_METRICS).objects(CURRENT_METRICS).stream()
                                .map(each -> nested(each, "current"))
                                .toList());
        return hpa.edit(
                        "metadata",
                        metadata -> metadata.withUnlessZero(
                                "annotations",
                                annotations.without(List.of(METRICS, CURRENT_METRICS, CONDITIONS, BEHAVIOR))))
                .with("spec", spec)
                .withUnlessZero("status", status);
    }

    /** The CPU utilization of the first metric that has one. The side is {@code target} or {@code current}. */
    private static @Nullable Long cpu(List<Fields> metrics, String side) {
        return metrics.stream()
                .map(metric -> metric.object("resource"))
                .filter(source ->
                        "cpu".equals(source.get("name")) && source.object(side).has("averageUtilization"))
                .findFirst()
                .map(source -> source.object(side).number("averageUtilization"))
                .orElse(null);
    }

    private static Fields flattened(Fields metric, String side) {
        String type = metric.string("type", "");
        return metric.edit(lower(type), source -> {
            Fields flat = source.without(List.of(side, "metric", "describedObject"))
                    .with("target", source.get("describedObject"))
                    .with("metricName", source.object("metric").get("name"))
                    .with(selectorName(type), source.object("metric").get("selector"));
            for (String measure : MEASURES) {
                flat = flat.with(
                        measureName(type, side, measure), source.object(side).get(measure));
            }
            return flat;
        });
    }

    private static Fields nested(Fields metric, String side) {
        String type = metric.string("type", "");
        return metric.edit(lower(type), flat -> {
            Fields values = Fields.EMPTY;
            for (String measure : MEASURES) {
                values = values.with(measure, flat.get(measureName(type, side, measure)));
            }
            if (side.equals("target") && !values.isEmpty()) {
                values = values.with("type", values.has("averageUtilization") ? "Utilization" : upper(values.keyAt(0)));
            }
            return Fields.of("name", flat.get("name"), "container", flat.get("container"))
                    .with("describedObject", flat.get("target"))
                    .withUnlessZero(
                            "metric",
                            Fields.of("name", flat.get("metricName"), "selector", flat.get(selectorName(type))))
                    .with(side, values);
        });
    }

    private static String selectorName(String type) {
        return type.equals("External") ? "metricSelector" : "selector";
    }

    private static String measureName(String type, String side, String measure) {
        return type.equals("Object") && measure.equals("averageValue") ? measure : side + upper(measure);
    }

    /** The annotation for the behavior has the names of Go's fields, which start with a capital. */
    private static Object renamed(Object value, UnaryOperator<String> rename) {
        if (value instanceof Fields fields) {
            Fields.Builder result = Fields.builder();
            fields.forEach((key, inner) ->
                    result.put(rename.apply(key), inner.equals(Fields.NULL) ? null : renamed(inner, rename)));
            return result.build();
        }
        return value instanceof List<?> list
                ? list.stream().map(each -> renamed(each, rename)).toList()
                : value;
    }

    private static @Nullable String json(List<?> list) {
        return list.isEmpty() ? null : Json.text(list);
    }

    /** The annotation's JSON under the annotation's name, so that an error names it. */
    private static Fields parsed(Fields annotations, String key) {
        String text = annotations.string(key);
        return text == null ? Fields.EMPTY : Fields.of(key, Json.parseValue(text, key));
    }

    private static String upper(String name) {
        return name.isEmpty() ? name : name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    }

    private static String lower(String name) {
        return name.isEmpty() ? name : name.substring(0, 1).toLowerCase(Locale.ROOT) + name.substring(1);
    }
}

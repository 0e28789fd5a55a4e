package io.towtank.plugins.keda;

import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import io.towtank.core.signal.Series;
import io.towtank.core.signal.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One trigger of a ScaledObject.
 *
 * @param metricName the External metric that stands for it in the autoscaler; empty for CPU and memory
 * @param metric its entry in the autoscaler's {@code spec.metrics}
 * @param series its value; {@code null} for CPU and memory, and if it cannot be read
 * @param activationMillis it is active while its value is above this
 * @param gap what is not modelled of it, or else empty
 */
record Trigger(String metricName, Fields metric, @Nullable Series series, long activationMillis, String gap) {
    /** The keys of {@code metadata} that say what is measured, and so may name a signal. */
    private static final List<String> SUBJECTS =
            List.of("metricName", "queueName", "topic", "listName", "stream", "query");

    static Trigger of(Fields trigger, int index, Unstructured owner, Signals signals) {
        String type = Validation.text(trigger, "type");
        Fields metadata = trigger.object("metadata");
        if (type.equals(Resources.CPU) || type.equals(Resources.MEMORY)) {
            return new Trigger("", resourceMetric(type, trigger), null, 0, "");
        }
        Validation.oneOf(trigger, "metricType", "AverageValue", "Value");
        String name = "s" + index + "-" + type;
        if (type.equals("cron")) {
            return new Trigger(name, externalMetric(name, trigger, 1000, owner), CronWindow.of(metadata), 0, "");
        }
        Thresholds thresholds = Thresholds.of(type, metadata);
        if (thresholds == null) {
            return new Trigger(
                    name,
                    externalMetric(name, trigger, 1000, owner),
                    null,
                    0,
                    "its trigger of type " + type + " is not modelled");
        }
        List<String> names = signalNames(trigger, owner);
        Series series = names.stream()
                .flatMap(each -> signals.given(owner.key(), each).stream())
                .findFirst()
                .orElse(null);
        String gap = series == null
                ? "its " + type
                        + " trigger has no signal, so the target is never scaled down; give its value in the Scenario, as in "
                        + Signals.lineFor(names.get(0), thresholds.targetMillis())
                : trigger.bool("useCachedMetrics", false)
                        ? "useCachedMetrics is not modelled, so its autoscaler sees each value at once"
                        : "";
        return new Trigger(
                name,
                externalMetric(name, trigger, thresholds.targetMillis(), owner),
                series,
                thresholds.activationMillis(),
                gap);
    }

    private static List<String> signalNames(Fields trigger, Unstructured owner) {
        List<String> names = new ArrayList<>(List.of(trigger.string("name", "")));
        SUBJECTS.forEach(key -> names.add(setting(trigger.object("metadata"), key)));
        // A query with quotes or on several lines makes a poor name.
        names.removeIf(name -> !name.matches("[^\"\\\\\\n]+"));
        names.add(owner.name());
        names.add(trigger.string("type", ""));
        return names;
    }

    /** A value of a trigger's {@code metadata}, or an empty text. */
    static String setting(Fields metadata, String key) {
        return Objects.toString(metadata.get(key), "").strip();
    }

    private static Fields resourceMetric(String resource, Fields trigger) {
        Fields metadata = trigger.object("metadata");
        // Before KEDA 2.18 the type could be in the metadata.
        String type = Validation.requiredOneOf(
                trigger.withDefault("metricType", setting(metadata, "type")),
                "metricType",
                "AverageValue",
                "Utilization");
        Quantity value = Quantity.parse(setting(metadata, "value"));
        Fields target = type.equals("Utilization")
                ? Fields.of("type", type, "averageUtilization", value.whole())
                : Fields.of("type", type, "averageValue", value.toString());
        Fields source = Fields.of("name", resource, "target", target);
        String container = setting(metadata, "containerName");
        return container.isEmpty()
                ? Fields.of("type", "Resource", "resource", source)
                : Fields.of("type", "ContainerResource", "containerResource", source.with("container", container));
    }

    private static Fields externalMetric(String name, Fields trigger, long targetMillis, Unstructured owner) {
        boolean whole = "Value".equals(trigger.get("metricType"));
        Fields selector = Fields.of("matchLabels", Fields.of(Autoscalers.OWNER_LABEL, owner.name()));
        Fields target = Fields.of(
                "type",
                whole ? "Value" : "AverageValue",
                whole ? "value" : "averageValue",
                Quantity.parse(targetMillis + "m").toString());
        return Fields.of(
                "type",
                "External",
                "external",
                Fields.of("metric", Fields.of("name", name, "selector", selector), "target", target));
    }

    boolean isResource() {
        return metricName.isEmpty();
    }

    Trigger unreadable(String why) {
        return new Trigger(metricName, metric, null, activationMillis, why);
    }
}

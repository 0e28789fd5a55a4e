package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import java.util.List;
import java.util.Locale;

/**
 * One entry of {@code spec.metrics}.
 *
 * @param source the field that the type names
 * @param name the resource, or the metric's name
 * @param container empty for the whole pod
 * @param utilization the target as a percentage of the requests, or 0 when it is an amount
 * @param targetMillis the target as an amount, in thousandths
 * @param isAverage whether that amount is for each pod
 */
record MetricSpec(
        String type,
        Fields source,
        String name,
        String container,
        long utilization,
        long targetMillis,
        boolean isAverage) {
    private static final String RESOURCE = "Resource";
    private static final String PODS = "Pods";
    private static final String OBJECT = "Object";
    private static final String EXTERNAL = "External";

    private record All(List<MetricSpec> metrics) {}

    static List<MetricSpec> allOf(Fields spec) {
        return spec.decoded(All.class, fields -> new All(read(fields))).metrics();
    }

    private static List<MetricSpec> read(Fields spec) {
        List<MetricSpec> given = spec.objects("metrics", MetricSpec::of);
        return given.isEmpty()
                ? List.of(new MetricSpec(RESOURCE, Fields.EMPTY, Resources.CPU, "", 80, 0, true))
                : given;
    }

    private static MetricSpec of(Fields metric) {
        String type = metric.string("type", "");
        Fields source = metric.object(fieldOf(type));
        Fields target = source.object("target");
        boolean whole = type.equals(OBJECT)
                ? "Value".equals(target.get("type"))
                : type.equals(EXTERNAL) && !target.has("averageValue");
        Object amount = target.get(whole ? "value" : "averageValue");
        return new MetricSpec(
                type,
                source,
                source.object("metric").string("name", source.string("name", "")),
                source.string("container", ""),
                amount == null && type.endsWith(RESOURCE) ? target.number("averageUtilization", 0) : 0,
                amount == null ? 0 : Quantity.parse(amount).millis(),
                !whole);
    }

    private static String fieldOf(String type) {
        return Character.toLowerCase(type.charAt(0)) + type.substring(1);
    }

    /** Whether the metrics server has it. */
    boolean isUsage() {
        return !isSignal() && (isCpu() || name.equals(Resources.MEMORY));
    }

    boolean isSignal() {
        return !type.endsWith(RESOURCE);
    }

    /** Whether it has a value even without pods. */
    boolean isObjectOrExternal() {
        return type.equals(OBJECT) || type.equals(EXTERNAL);
    }

    boolean isCpu() {
        return name.equals(Resources.CPU);
    }

    /** Turns millicores or bytes into thousandths, in which upstream works. */
    double millis(long amount) {
        return isCpu() ? amount : amount * 1000.0;
    }

    /** Names the metric as the summary of errors does. */
    String label() {
        return isSignal()
                ? name + " " + type.toLowerCase(Locale.ROOT)
                : name + (container.isEmpty() ? " resource" : " container");
    }

    /** Names the metric as its own error does. */
    String subject() {
        return isSignal()
                ? type.toLowerCase(Locale.ROOT) + " metric " + name
                : name + (utilization > 0 ? " utilization" : " usage");
    }

    /** Names the metric as events do. */
    String description() {
        if (!isSignal()) {
            return name + (container.isEmpty() ? "" : " container") + " resource"
                    + (utilization > 0 ? " utilization (percentage of request)" : "");
        }
        if (type.equals(PODS)) {
            return "pods metric " + name;
        }
        if (type.equals(OBJECT) && !isAverage) {
            return source.object("describedObject").string("kind", "") + " metric " + name;
        }
        Fields metric = source.object("metric");
        return "external metric " + name + "("
                + (metric.has("selector") ? metric.object("selector", Selector::of) : "nil") + ")";
    }

    /** Its entry in {@code status.currentMetrics}. */
    Fields status(long usedPercent, long usedMillis) {
        long kibi = 1024 * 1000;
        boolean binary = !isSignal() && !isCpu() && usedMillis % kibi == 0;
        String amount = Quantity.of(binary ? Resources.MEMORY : Resources.CPU, binary ? usedMillis / 1000 : usedMillis)
                .toString();
        Fields current = Fields.of(
                isAverage ? "averageValue" : "value",
                amount,
                "averageUtilization",
                utilization > 0 ? usedPercent : null);
        Fields entry = isSignal()
                ? source.without("target").with("current", current)
                : Fields.of("name", name, "current", current).withUnlessZero("container", container);
        return Fields.of("type", type, fieldOf(type), entry);
    }
}

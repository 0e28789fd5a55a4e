package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.Locale;

/**
 * One entry of {@code spec.metrics}.
 *
 * @param container empty for the whole pod
 * @param utilization the target as a percentage of the requests, or 0 when it is an amount
 * @param averageMillis the target as an amount for each pod, in thousandths
 */
record MetricSpec(String type, String resource, String container, long utilization, long averageMillis) {
    private static final String RESOURCE = "Resource";
    private static final String CONTAINER_RESOURCE = "ContainerResource";

    static List<MetricSpec> allOf(Fields spec) {
        List<MetricSpec> given = spec.objects("metrics", MetricSpec::of);
        return given.isEmpty() ? List.of(new MetricSpec(RESOURCE, Resources.CPU, "", 80, 0)) : given;
    }

    private static MetricSpec of(Fields metric) {
        String type = metric.string("type", "");
        Fields source = metric.object(fieldOf(type));
        Fields target = source.object("target");
        Object average = target.get("averageValue");
        return new MetricSpec(
                type,
                source.string("name", ""),
                source.string("container", ""),
                average == null ? target.number("averageUtilization", 0) : 0,
                average == null ? 0 : Quantity.parse(average).millis());
    }

    private static String fieldOf(String type) {
        return type.equals(CONTAINER_RESOURCE) ? "containerResource" : "resource";
    }

    boolean isModelled() {
        return (type.equals(RESOURCE) || type.equals(CONTAINER_RESOURCE))
                && (isCpu() || resource.equals(Resources.MEMORY));
    }

    boolean isCpu() {
        return resource.equals(Resources.CPU);
    }

    /** Turns millicores or bytes into thousandths, in which upstream works. */
    double millis(long amount) {
        return isCpu() ? amount : amount * 1000.0;
    }

    /** Names the metric as error messages do. */
    String source() {
        return isModelled()
                ? resource + (container.isEmpty() ? " resource" : " container")
                : type.toLowerCase(Locale.ROOT);
    }

    /** Names the metric as events do. */
    String description() {
        return resource + (container.isEmpty() ? "" : " container") + " resource"
                + (utilization > 0 ? " utilization (percentage of request)" : "");
    }

    /** Its entry in {@code status.currentMetrics}. */
    Fields status(long usedPercent, long usedMillis) {
        long kibi = 1024 * 1000;
        boolean binary = !isCpu() && usedMillis % kibi == 0;
        String average = Quantity.parse(binary ? usedMillis / kibi + "Ki" : usedMillis + "m")
                .toString();
        Fields current = Fields.of("averageValue", average, "averageUtilization", utilization > 0 ? usedPercent : null);
        return Fields.of(
                "type",
                type,
                fieldOf(type),
                Fields.of("name", resource, "current", current).withUnlessZero("container", container));
    }
}

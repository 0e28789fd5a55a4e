package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One entry of {@code spec.metrics}. */
final class MetricSpec {
    private static final String RESOURCE = "Resource";
    private static final String PODS = "Pods";
    private static final String OBJECT = "Object";
    private static final String EXTERNAL = "External";

    final String type;

    /** The field that the type names. */
    final Fields source;

    /** The resource, or the metric's name. */
    final String name;

    /** Empty for the whole pod. */
    final String container;

    /** The target as a percentage of the requests, or 0 when it is an amount. */
    final long utilization;

    /** The target as an amount, in thousandths. */
    final long targetMillis;

    /** Whether that amount is for each pod. */
    final boolean isAverage;

    final boolean isSignal;
    final boolean isCpu;

    private @Nullable String validMessage;

    MetricSpec(Fields metric) {
        this.type = metric.string("type", "");
        this.source = metric.object(fieldOf(type));
        Fields target = source.object("target");
        boolean whole = type.equals(OBJECT)
                ? "Value".equals(target.get("type"))
                : type.equals(EXTERNAL) && !target.has("averageValue");
        Object amount = target.get(whole ? "value" : "averageValue");
        this.name = source.object("metric").string("name", source.string("name", ""));
        this.container = source.string("container", "");
        this.isSignal = !type.endsWith(RESOURCE);
        this.isCpu = name.equals(Resources.CPU);
        this.utilization = amount == null && !isSignal ? target.number("averageUtilization", 0) : 0;
        this.targetMillis = amount == null ? 0 : Quantity.parse(amount).millis();
        this.isAverage = !whole;
    }

    private static String fieldOf(String type) {
        return Character.toLowerCase(type.charAt(0)) + type.substring(1);
    }

    /** Whether the metrics server has it. */
    boolean isUsage() {
        return !isSignal && (isCpu || name.equals(Resources.MEMORY));
    }

    /** Whether it has a value even without pods. */
    boolean isObjectOrExternal() {
        return type.equals(OBJECT) || type.equals(EXTERNAL);
    }

    /** Turns millicores or bytes into thousandths, in which upstream works. */
    double millis(long amount) {
        return isCpu ? amount : amount * 1000.0;
    }

    /** Names the metric as the summary of errors does. */
    String label() {
        return isSignal
                ? name + " " + type.toLowerCase(Locale.ROOT)
                : name + (container.isEmpty() ? " resource" : " container");
    }

    /** Names the metric as its own error does. */
    String subject() {
        return isSignal
                ? type.toLowerCase(Locale.ROOT) + " metric " + name
                : name + (utilization > 0 ? " utilization" : " usage");
    }

    /** The message of the condition {@code ScalingActive} while this metric decides. */
    String validMessage() {
        if (validMessage == null) {
            validMessage = "the HPA was able to successfully calculate a replica count from " + description();
        }
        return validMessage;
    }

    /** Names the metric as events do. */
    String description() {
        if (!isSignal) {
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
        boolean binary = !isSignal && !isCpu && usedMillis % kibi == 0;
        String amount = Quantity.of(binary ? Resources.MEMORY : Resources.CPU, binary ? usedMillis / 1000 : usedMillis)
                .toString();
        Fields current = Fields.of(
                isAverage ? "averageValue" : "value",
                amount,
                "averageUtilization",
                utilization > 0 ? usedPercent : null);
        Fields entry = isSignal
                ? source.without("target").with("current", current)
                : Fields.of("name", name, "current", current).withUnlessZero("container", container);
        return Fields.of("type", type, fieldOf(type), entry);
    }
}

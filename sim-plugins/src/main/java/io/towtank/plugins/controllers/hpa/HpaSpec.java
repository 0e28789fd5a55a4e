package io.towtank.plugins.controllers.hpa;

import io.towtank.core.actor.Release;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Times;
import java.util.List;

/**
 * What an autoscaler's spec asks for. Windows are in nanoseconds.
 *
 * @param up its {@code behavior.scaleUp}
 * @param down its {@code behavior.scaleDown}
 */
record HpaSpec(
        int min,
        int max,
        List<MetricSpec> metrics,
        Tolerance tolerance,
        boolean hasBehavior,
        Fields up,
        Fields down,
        long upWindow,
        long downWindow) {

    static HpaSpec of(Fields spec, MetricSpecs metrics, HpaSettings settings, Release release) {
        int min = spec.integer("minReplicas", 1);
        Fields up = spec.object("behavior").object("scaleUp");
        Fields down = spec.object("behavior").object("scaleDown");
        return new HpaSpec(
                min,
                spec.integer("maxReplicas", min),
                metrics.of(spec),
                Tolerance.of(spec, settings, release),
                spec.has("behavior"),
                up,
                down,
                window(up, 0),
                window(down, settings.downscaleWindow()));
    }

    private static long window(Fields rules, long otherwise) {
        Long seconds = rules.number("stabilizationWindowSeconds");
        return seconds == null ? otherwise : Times.seconds(seconds);
    }
}

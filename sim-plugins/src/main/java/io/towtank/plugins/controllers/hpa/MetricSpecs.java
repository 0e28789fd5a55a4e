package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Resources;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The metrics of all autoscalers. Equal metrics are one object, and equal readings mostly share one entry of {@code
 * status.currentMetrics}, which the journal then keeps and hashes once.
 */
final class MetricSpecs {
    private static final int SLOTS = 4096;
    private static final Fields DEFAULT = Fields.of(
            "type",
            "Resource",
            "resource",
            Fields.of("name", Resources.CPU, "target", Fields.of("averageUtilization", 80)));

    private final Map<Fields, MetricSpec> known = new HashMap<>();

    /** A direct-mapped cache. */
    private @Nullable Entry[] entries = {};

    private record Entry(MetricSpec metric, long percent, long millis, Fields status) {}

    List<MetricSpec> of(Fields spec) {
        List<MetricSpec> given = spec.objects("metrics", this::shared);
        return given.isEmpty() ? List.of(shared(DEFAULT)) : given;
    }

    private MetricSpec shared(Fields metric) {
        return known.computeIfAbsent(metric, MetricSpec::new);
    }

    /** As {@link MetricSpec#status}. */
    Fields status(MetricSpec metric, long percent, long millis) {
        entries = entries.length == 0 ? new Entry[SLOTS] : entries;
        int slot = (metric.source.hashCode() + Long.hashCode(percent * 1009 + millis)) & (SLOTS - 1);
        Entry entry = entries[slot];
        if (entry == null || !entry.metric().equals(metric) || entry.percent() != percent || entry.millis() != millis) {
            entry = new Entry(metric, percent, millis, metric.status(percent, millis));
            entries[slot] = entry;
        }
        return entry.status();
    }
}

package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An autoscaler's status, with the parts that the next pass starts from.
 *
 * @param metricsReplaceable whether a pass built it with {@code currentMetrics}, so that the next may replace just those
 */
record HpaStatus(Fields fields, Conditions conditions, int current, int desired, boolean metricsReplaceable) {
    private static final String METRICS = "currentMetrics";

    static HpaStatus of(Fields status) {
        return new HpaStatus(
                status,
                Conditions.of(status),
                status.integer("currentReplicas", 0),
                status.integer("desiredReplicas", 0),
                false);
    }

    List<Fields> metrics() {
        return fields.objects(METRICS);
    }

    /**
     * The status that follows this one. Most passes change only the metrics.
     *
     * @param scaleTime null unless the pass has scaled the target
     */
    HpaStatus next(
            @Nullable String scaleTime,
            int newCurrent,
            int newDesired,
            List<Fields> metrics,
            Conditions newConditions) {
        if (metricsReplaceable
                && !metrics.isEmpty()
                && scaleTime == null
                && newCurrent == current
                && newDesired == desired
                && newConditions.equals(conditions)) {
            return new HpaStatus(fields.with(METRICS, metrics), conditions, current, desired, true);
        }
        Fields status = Fields.builder()
                .put("lastScaleTime", scaleTime != null ? scaleTime : fields.string("lastScaleTime"))
                .putUnlessZero("currentReplicas", newCurrent)
                .put("desiredReplicas", newDesired)
                .putUnlessZero(METRICS, metrics)
                .build();
        return new HpaStatus(
                newConditions.into(status, fields), newConditions, newCurrent, newDesired, !metrics.isEmpty());
    }
}

package io.towtank.plugins.controllers.dump;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;

/** Recovers from a pod of a dump the spec that its controller asked for. */
public final class PodSpecs {
    private PodSpecs() {}

    /** The pod's spec, less what the scheduler, admission and debugging have added. */
    public static Fields beforeAdmission(Pod pod) {
        Fields spec = pod.specFields()
                .without("nodeName")
                .without("ephemeralContainers")
                .without("priority")
                .without("preemptionPolicy");
        for (String key : List.of("affinity", "topologySpreadConstraints")) {
            Object rules = spec.get(key);
            spec = rules == null ? spec : spec.with(key, unfolded(rules));
        }
        return spec;
    }

    /** Removes from each selector the requirements that admission derived from its {@code matchLabelKeys}. */
    private static Object unfolded(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(PodSpecs::unfolded).toList();
        }
        if (!(value instanceof Fields fields)) {
            return value;
        }
        if (!fields.has("labelSelector")) {
            Fields.Builder copy = Fields.builder();
            fields.forEach((key, inner) -> copy.put(key, unfolded(inner)));
            return copy.build();
        }
        List<String> keys = new ArrayList<>(fields.strings("matchLabelKeys"));
        keys.addAll(fields.strings("mismatchLabelKeys"));
        Fields selector = fields.object("labelSelector");
        List<Fields> own = new ArrayList<>(selector.objects("matchExpressions"));
        own.removeIf(expression -> keys.contains(expression.string("key", "")));
        return fields.with("labelSelector", selector.withUnlessZero("matchExpressions", own));
    }
}

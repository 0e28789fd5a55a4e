package io.towtank.plugins.controllers.hpa;

import io.towtank.core.model.Container;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import org.jspecify.annotations.Nullable;

/** What the replicas that share a spec request, for each metric that has asked. */
final class PodRequests {
    private final PodSpec spec;
    private @Nullable Request first;

    /**
     * @param millis what utilization is a percentage of, in thousandths
     * @param problem what is missing, up to the pod's name
     */
    record Request(
            MetricSpec metric,
            double millis,
            @Nullable String problem,
            @Nullable Request next) {}

    PodRequests(PodSpec spec) {
        this.spec = spec;
    }

    boolean areOf(Pod pod) {
        return spec.fields().equals(pod.specFields());
    }

    Request of(MetricSpec metric) {
        for (Request known = first; known != null; known = known.next()) {
            if (known.metric().equals(metric)) {
                return known;
            }
        }
        double millis = metric.millis(spec.utilizationBase(metric.name, metric.container));
        first = new Request(metric, millis, metric.utilization > 0 ? problem(metric) : null, first);
        return first;
    }

    private @Nullable String problem(MetricSpec metric) {
        String resource = metric.name;
        if (metric.container.isEmpty() && spec.hasPodLevelRequests()) {
            return spec.total("requests").containsKey(resource)
                    ? null
                    : "missing pod-level request for " + resource + " in Pod ";
        }
        for (Container container : spec.allContainers()) {
            if (container.isMeasuredAs(metric.container)
                    && container.requests().get(resource) == 0
                    && !container
                            .fields()
                            .object("resources")
                            .object("requests")
                            .has(resource)) {
                return "missing request for " + resource + " in container " + container.name() + " of Pod ";
            }
        }
        return null;
    }
}

package io.towtank.plugins.scheduler;

import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import java.util.Map;

/** A pod's requests for NodeResourcesFit's score, which gives default requests to containers without any. */
final class ScoredRequests {
    private static final Quantity DEFAULT_CPU = Quantity.parse("100m");
    private static final Quantity DEFAULT_MEMORY = Quantity.parse("200Mi");

    private ScoredRequests() {}

    /** Upstream ignores a pod's pod-level requests while it is pending, but not once it is on a node. */
    private record Amounts(Resources pending, Resources placed) {
        static Amounts of(PodSpec spec) {
            return spec.fields().decoded(Amounts.class, fields -> compute(spec));
        }

        private static Amounts compute(PodSpec spec) {
            if (isPlain(spec)) {
                return new Amounts(spec.requests(), spec.requests());
            }
            Map<String, Quantity> total = spec.containersTotal(container -> {
                Map<String, Quantity> requests = Resources.quantities(requestsOf(container.fields()));
                requests.putIfAbsent(Resources.CPU, DEFAULT_CPU);
                requests.putIfAbsent(Resources.MEMORY, DEFAULT_MEMORY);
                return requests;
            });
            Resources.quantities(spec.fields().object("overhead"))
                    .forEach((name, amount) -> total.merge(name, amount, Quantity::plus));
            Resources pending = Resources.of(total);
            if (spec.hasPodLevelRequests()) {
                total.putAll(spec.total("requests"));
            }
            return new Amounts(pending, Resources.of(total));
        }

        private static boolean isPlain(PodSpec spec) {
            for (Container container : spec.allContainers()) {
                if (container.requests().cpu() == 0 || container.requests().memory() == 0) {
                    return false;
                }
            }
            return !spec.hasPodLevelRequests();
        }

        private static Fields requestsOf(Fields holder) {
            return holder.object("resources").object("requests");
        }
    }

    static Resources ofPending(PodSpec spec) {
        return Amounts.of(spec).pending();
    }

    static Resources ofPlaced(PodSpec spec) {
        return Amounts.of(spec).placed();
    }
}

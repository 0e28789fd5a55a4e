package io.towtank.core.kubelet;

import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.internal.model.SelectorIndex;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads what pods use off the HorizontalPodAutoscalers of a dump. The default, their whole request, would send each of
 * these workloads to its maximum.
 */
final class ObservedUsage {
    private record Scaled(Unstructured autoscaler, Unstructured workload, List<Pod> pods) {}

    private ObservedUsage() {}

    /** Behaviours for the pods whose usage neither an annotation nor one of the given behaviours sets. */
    static List<Behaviour> behaviours(ApiServer server, List<Behaviour> given, Reporter reporter) {
        List<Behaviour> inferred = new ArrayList<>();
        int autoscalers = 0;
        for (Scaled scaled : scaled(server)) {
            int before = inferred.size();
            for (Fields metric : scaled.autoscaler().spec().objects("metrics")) {
                String source = metric.has("containerResource") ? "containerResource" : "resource";
                String resource = metric.object(source).string("name", "");
                if ((resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY))
                        && !scaled.pods().isEmpty()
                        && !isSet(scaled.pods().get(0), resource, given)) {
                    inferred.add(behaviour(scaled, source, metric.object(source)));
                }
            }
            autoscalers += inferred.size() > before ? 1 : 0;
        }
        if (autoscalers > 0) {
            reporter.finding(
                    "inferred",
                    "what their pods use is inferred from " + autoscalers + " HorizontalPodAutoscaler"
                            + (autoscalers == 1 ? "" : "s"));
        }
        return inferred;
    }

    private static List<Scaled> scaled(ApiServer server) {
        List<Scaled> all = new ArrayList<>();
        Map<String, SelectorIndex<Integer>> byNamespace = new HashMap<>();
        for (Unstructured autoscaler : server.list(Kind.HORIZONTAL_POD_AUTOSCALER)) {
            Fields target = autoscaler.spec().object("scaleTargetRef");
            for (Kind<Unstructured> kind : List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.REPLICA_SET)) {
                Unstructured workload = server.get(kind.key(autoscaler.namespace(), target.string("name", "")));
                if (workload != null
                        && kind.name().equals(target.get("kind"))
                        && autoscaler.status().number("currentReplicas", 0) > 0) {
                    byNamespace
                            .computeIfAbsent(autoscaler.namespace(), name -> new SelectorIndex<>())
                            .put(all.size(), workload.selector());
                    all.add(new Scaled(autoscaler, workload, new ArrayList<>()));
                }
            }
        }
        for (Pod pod : all.isEmpty() ? List.<Pod>of() : server.list(Kind.POD)) {
            SelectorIndex<Integer> index = byNamespace.get(pod.namespace());
            if (index != null && pod.isActive() && pod.isReady()) {
                index.matching(pod.labels())
                        .forEach(each -> all.get(each).pods().add(pod));
            }
        }
        return all;
    }

    private static boolean isSet(Pod pod, String resource, List<Behaviour> given) {
        boolean memory = resource.equals(Resources.MEMORY);
        return pod.meta().annotations().keys().stream().anyMatch(key -> key.startsWith("towtank/" + resource))
                || given.stream()
                        .filter(behaviour -> behaviour.covers(pod))
                        .anyMatch(behaviour -> behaviour.load(memory) != null
                                || (memory
                                                ? behaviour.settings().memory()
                                                : behaviour.settings().cpu())
                                        != null);
    }

    /** CPU is a load that the Ready pods share; memory stays with each pod. */
    private static Behaviour behaviour(Scaled scaled, String source, Fields metric) {
        String resource = metric.string("name", "");
        String container = metric.string("container", "");
        // Without a reading the real autoscaler stands still, as this one does when usage is on target.
        Fields reading = scaled.autoscaler().status().objects("currentMetrics").stream()
                .map(current -> current.object(source))
                .filter(current ->
                        resource.equals(current.get("name")) && container.equals(current.string("container", "")))
                .map(current -> current.object("current"))
                .findFirst()
                .orElse(metric.object("target"));
        double requested = 0;
        double mostPerRequest = Double.POSITIVE_INFINITY;
        for (Container each : scaled.pods().get(0).spec().containers()) {
            Fields resources = each.fields().object("resources");
            long request = Resources.of(resources.object("requests")).get(resource);
            long limit = Resources.of(resources.object("limits")).get(resource);
            if (container.isEmpty() || container.equals(each.name())) {
                requested += (double) request;
                mostPerRequest = limit > 0 && request > 0
                        ? Math.min(mostPerRequest, (double) limit / (double) request)
                        : mostPerRequest;
            }
        }
        Object value = reading.get("averageValue");
        double each = value != null
                ? (double) Quantity.parse(value).amountOf(resource)
                : requested * (double) reading.number("averageUtilization", 100) / 100;
        Fields fields = Fields.of(
                        "selector", scaled.workload().selector().toString(),
                        "namespace", scaled.workload().namespace())
                .withUnlessZero("container", container);
        if (resource.equals(Resources.CPU)) {
            fields = fields.with("totalCpu", Math.round(each * scaled.pods().size()) + "m");
        } else {
            // Usage is split by requests, which must take no container past its limit.
            double most = requested > 0 ? requested * mostPerRequest : each;
            fields = fields.with("memory", Long.toString((long) Math.min(each, most)));
        }
        return Behaviour.of(Input.of(
                fields, "the HorizontalPodAutoscaler " + scaled.autoscaler().key()));
    }
}

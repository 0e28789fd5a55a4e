package io.towtank.core.dump;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.rules.ScaleTarget;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.kubelet.Behaviour;
import io.towtank.core.kubelet.HpaTargetUsage;
import io.towtank.core.kubelet.HpaTargetUsage.Target;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads what pods use off the last readings of the HorizontalPodAutoscalers of a dump. */
public final class ObservedUsage {
    private record Scaled(Unstructured autoscaler, Unstructured workload, Selector selector, List<Pod> pods) {}

    private ObservedUsage() {}

    /** Returns behaviours for the pods whose usage nothing declares, followed by the given ones. */
    public static List<Behaviour> with(List<Behaviour> given, ApiServer server, Kinds kinds, Reporter reporter) {
        List<Behaviour> inferred = new ArrayList<>();
        int autoscalers = 0;
        for (Scaled scaled : scaled(server, kinds)) {
            int before = inferred.size();
            for (Target target : HpaTargetUsage.targetsOf(scaled.autoscaler())) {
                if (!scaled.pods().isEmpty() && !isSet(scaled.pods().get(0), target.resource(), given)) {
                    inferred.addAll(behaviours(scaled, target));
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
        inferred.addAll(given);
        return inferred;
    }

    private static List<Scaled> scaled(ApiServer server, Kinds kinds) {
        List<Scaled> all = new ArrayList<>();
        NamespacedIndex<Integer> index = new NamespacedIndex<>();
        for (Unstructured autoscaler : server.list(Kind.HORIZONTAL_POD_AUTOSCALER)) {
            Unstructured workload = server.get(ScaleTarget.of(autoscaler).key(kinds));
            if (workload != null
                    && !HpaTargetUsage.selectorOf(kinds, workload).isNothing()
                    && autoscaler.status().number("currentReplicas", 0) > 0) {
                Selector selector = HpaTargetUsage.selectorOf(kinds, workload);
                index.put(autoscaler.namespace(), selector, all.size());
                all.add(new Scaled(autoscaler, workload, selector, new ArrayList<>()));
            }
        }
        for (Pod pod : all.isEmpty() ? List.<Pod>of() : server.list(Kind.POD)) {
            if (pod.isActive() && pod.isReady()) {
                index.matching(pod).forEach(each -> all.get(each).pods().add(pod));
            }
        }
        return all;
    }

    private static boolean isSet(Pod pod, String resource, List<Behaviour> given) {

        return pod.meta().annotations().keys().stream().anyMatch(key -> key.startsWith("towtank/" + resource))
                || given.stream().anyMatch(behaviour -> behaviour.setsUsage(pod, resource));
    }

    /** CPU is a load that the Ready pods share; memory stays with each pod. */
    private static List<Behaviour> behaviours(Scaled scaled, Target target) {
        String resource = target.resource();
        PodSpec spec = scaled.pods().get(0).spec();
        List<Container> counted =
                spec.allContainers().stream().filter(target::counts).toList();
        double[] shares = shares(reading(scaled, target).amount(spec), resource, counted);
        List<Behaviour> behaviours = new ArrayList<>();
        for (int i = 0; i < shares.length; i++) {
            Fields fields = Fields.of(
                            "selector",
                            scaled.selector().toString(),
                            "namespace",
                            scaled.workload().namespace())
                    .withUnlessZero(
                            "container", counted.size() > 1 ? counted.get(i).name() : target.container());
            fields = resource.equals(Resources.CPU)
                    ? fields.with(
                            "totalCpu", Math.round(shares[i] * scaled.pods().size()) + "m")
                    : fields.with("memory", Long.toString((long) Math.min(shares[i], limit(counted.get(i), resource))));
            behaviours.add(Behaviour.of(Input.of(
                    fields, "the HorizontalPodAutoscaler " + scaled.autoscaler().key())));
        }
        return behaviours;
    }

    private static Target reading(Scaled scaled, Target target) {
        String resource = target.resource();
        String container = target.container();
        // Without a reading the real autoscaler stands still, as this one does when usage is on target.
        Fields reading = scaled.autoscaler().status().objects("currentMetrics").stream()
                .map(HpaTargetUsage::sourceOf)
                .filter(current ->
                        resource.equals(current.get("name")) && container.equals(current.string("container", "")))
                .map(current -> current.object("current"))
                .findFirst()
                .orElse(target.value());
        return new Target(resource, container, reading);
    }

    /** Splits a pod's reading by its containers' requests. What passes a limit goes to those with room, or else to the first. */
    private static double[] shares(double whole, String resource, List<Container> containers) {
        long requested = containers.stream()
                .mapToLong(each -> each.requests().get(resource))
                .sum();

        double[] shares = containers.stream()
                .mapToDouble(each -> Math.min(
                        limit(each, resource),
                        whole * (double) each.requests().get(resource) / (double) Math.max(1, requested)))
                .toArray();
        double left = whole - Arrays.stream(shares).sum();
        for (int i = shares.length - 1; i >= 0; i--) {
            double more = i == 0 ? left : Math.min(left, limit(containers.get(i), resource) - shares[i]);
            shares[i] += more;
            left -= more;
        }
        return shares;
    }

    private static double limit(Container container, String resource) {
        long limit = container.limits().get(resource);
        return limit > 0 ? (double) limit : Double.POSITIVE_INFINITY;
    }
}

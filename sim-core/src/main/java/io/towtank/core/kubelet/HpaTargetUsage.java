package io.towtank.core.kubelet;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.api.rules.ScaleTarget;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.Journal;
import io.towtank.core.model.Container;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.NamespacedIndex;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Scalable;
import io.towtank.core.model.Selector;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;

/** Makes the pods of a HorizontalPodAutoscaler use its target, unless their usage is declared, so that it stays at rest. */
public final class HpaTargetUsage {
    /** A resource metric of an autoscaler. The container is empty for the whole pod. */
    public record Target(String resource, String container, Fields value) {
        public boolean counts(Container candidate) {
            return candidate.isMeasuredAs(container);
        }

        /** What the counted containers of such a pod use together. */
        public double amount(PodSpec spec) {
            Object average = value.get("averageValue");
            return average != null
                    ? (double) Quantity.parse(average).amountOf(resource)
                    : (double) spec.utilizationBase(resource, container)
                            * (double) value.number("averageUtilization", 100)
                            / 100;
        }
    }

    private final ApiServer server;
    private final Kinds kinds;
    private final NamespacedIndex<Key<?>> autoscalersByPods = new NamespacedIndex<>();
    private final Map<Key<?>, Set<Key<Unstructured>>> autoscalersByWorkload = new HashMap<>();
    private final Map<Key<?>, List<Target>> targets = new HashMap<>();

    HpaTargetUsage(ApiServer server, Kinds kinds) {
        this.kinds = kinds;
        this.server = server;
    }

    /** Follows the autoscalers of now and later, and tells the listener each namespace whose targets change. */
    void watch(Journal journal, Consumer<String> listener) {
        server.list(Kind.HORIZONTAL_POD_AUTOSCALER).forEach(this::put);
        journal.subscribe(entry -> {
            if (entry instanceof Change change
                    && change.object() instanceof Unstructured object
                    && follow(change, object)) {
                listener.accept(object.namespace());
            }
        });
    }

    private boolean follow(Change change, Unstructured object) {
        Unstructured before = (Unstructured) change.before();
        if (!object.kind().equals(Kind.HORIZONTAL_POD_AUTOSCALER)) {
            Set<Key<Unstructured>> aimed = autoscalersByWorkload.get(object.key());
            if (aimed == null || (before != null && selectorOf(kinds, before).equals(selectorOf(kinds, object)))) {
                return false;
            }
            aimed.forEach(autoscaler -> index(autoscaler, object));
            return true;
        }
        if (before != null && !change.removed() && before.spec().equals(object.spec())) {
            return false;
        }
        if (before != null) {
            remove(before);
        }
        if (!change.removed()) {
            put(object);
        }
        return true;
    }

    private void put(Unstructured autoscaler) {
        Key<Unstructured> key = ScaleTarget.of(autoscaler).key(kinds);
        targets.put(autoscaler.key(), targetsOf(autoscaler));
        autoscalersByWorkload
                .computeIfAbsent(key, absent -> new LinkedHashSet<>())
                .add(autoscaler.key());
        Unstructured workload = server.get(key);
        if (workload != null) {
            index(autoscaler.key(), workload);
        }
    }

    private void index(Key<?> autoscaler, Unstructured workload) {
        autoscalersByPods.put(workload.namespace(), selectorOf(kinds, workload), autoscaler);
    }

    private void remove(Unstructured autoscaler) {
        targets.remove(autoscaler.key());
        autoscalersByWorkload.computeIfPresent(
                ScaleTarget.of(autoscaler).key(kinds),
                (key, aimed) -> aimed.remove(autoscaler.key()) && aimed.isEmpty() ? null : aimed);
        autoscalersByPods.remove(autoscaler.namespace(), autoscaler.key());
    }

    /** The pods that an autoscaler of this workload measures. */
    public static Selector selectorOf(Kinds kinds, Unstructured workload) {
        Scalable scale = kinds.scale(workload.kind());
        return scale == null ? Selector.NOTHING : scale.selector(workload);
    }

    public static List<Target> targetsOf(Unstructured autoscaler) {
        List<Target> found = new ArrayList<>(1);
        for (Fields metric : autoscaler.spec().objects("metrics")) {
            Fields source = sourceOf(metric);
            String resource = source.string("name", "");
            if (resource.equals(Resources.CPU) || resource.equals(Resources.MEMORY)) {
                found.add(new Target(resource, source.string("container", ""), source.object("target")));
            }
        }
        return List.copyOf(found);
    }

    /** The part of a metric, in a spec or a status, that names its resource. */
    public static Fields sourceOf(Fields metric) {
        return metric.object(metric.has("containerResource") ? "containerResource" : "resource");
    }

    /** The highest {@code minReplicas} among the workload's autoscalers, or 0. */
    int minReplicas(Key<?> workload) {
        return autoscalersByWorkload.getOrDefault(workload, Set.of()).stream()
                .map(server::get)
                .filter(Objects::nonNull)
                .mapToInt(autoscaler -> autoscaler.spec().integer("minReplicas", 1))
                .max()
                .orElse(0);
    }

    /** The targets of the autoscalers that measure this pod. */
    List<Target> over(Pod pod) {
        if (autoscalersByPods.isEmpty()) {
            return List.of();
        }
        List<Target> all = new ArrayList<>();
        autoscalersByPods
                .matching(pod)
                .forEach(autoscaler -> all.addAll(Objects.requireNonNull(targets.get(autoscaler))));
        return all;
    }

    /**
     * The plans with the usage that meets the targets. An autoscaler follows its highest metric, so a container that
     * several targets count takes the lowest share.
     *
     * @param declared whether a container's usage of a resource is declared
     */
    static List<ContainerPlan> meeting(
            List<Target> targets,
            PodSpec spec,
            List<ContainerPlan> requested,
            BiPredicate<Container, String> declared) {
        List<Container> containers = spec.allContainers();
        List<ContainerPlan> plans = new ArrayList<>(requested);
        for (String resource : List.of(Resources.CPU, Resources.MEMORY)) {
            long[] amounts = new long[plans.size()];
            Arrays.fill(amounts, -1);
            for (Target target : targets) {
                boolean meets = target.resource().equals(resource);
                int counted = 0;
                long sum = 0;
                for (int i = 0; meets && i < containers.size(); i++) {
                    if (target.counts(containers.get(i))) {
                        meets = !declared.test(containers.get(i), resource);
                        counted++;
                        sum += requested.get(i).usage(resource).peak();
                    }
                }
                for (int i = 0; meets && i < containers.size(); i++) {
                    if (target.counts(containers.get(i))) {
                        double share = sum == 0
                                ? target.amount(spec) / counted
                                : target.amount(spec)
                                        * (double)
                                                requested.get(i).usage(resource).peak()
                                        / (double) sum;
                        long limit = containers.get(i).limits().get(resource);
                        long amount = ContainerUsage.limited((long) share, limit);
                        amounts[i] = amounts[i] < 0 ? amount : Math.min(amounts[i], amount);
                    }
                }
            }
            for (int i = 0; i < plans.size(); i++) {
                if (amounts[i] >= 0) {
                    plans.set(i, plans.get(i).using(resource, UsageCurve.assumed(amounts[i])));
                }
            }
        }
        return List.copyOf(plans);
    }
}

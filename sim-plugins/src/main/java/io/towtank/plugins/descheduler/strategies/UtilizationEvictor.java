package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Toleration;
import io.towtank.plugins.descheduler.EvictionRequest;
import io.towtank.plugins.descheduler.Pass;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Evicts pods from source nodes while the destination nodes together have room, for both utilization strategies. Like
 * upstream, it tests only that some room is left, so it can evict a pod that fits nowhere.
 */
final class UtilizationEvictor {
    /** These are cpu, memory, pods, and any other resource that has a threshold. */
    final List<String> resources;

    private final Pass pass;
    private final Set<List<Taint>> destinationTaints = new LinkedHashSet<>();
    private Resources available = Resources.NONE;

    /** The destinations may be filled up to the target thresholds. */
    UtilizationEvictor(Pass pass, List<NodeUsage> destinations, Map<String, Double> targets) {
        Set<String> names = new LinkedHashSet<>(List.of(Resources.CPU, Resources.MEMORY, Resources.PODS));
        names.addAll(targets.keySet());
        this.pass = pass;
        this.resources = List.copyOf(names);
        for (String resource : resources) {
            long sum = destinations.stream()
                    .mapToLong(node -> node.room(resource, targets))
                    .sum();
            available = available.with(resource, sum);
        }
        destinations.forEach(each -> destinationTaints.add(each.node.taints()));
    }

    /** Like upstream's utilization strategies, this drops the overhead of a resource that no container requests. */
    Resources requestsOf(Pod pod) {
        Resources requests = pass.requests(pod);
        Resources overhead = pod.specFields().object("overhead", Resources::of);
        for (String resource : overhead.names()) {
            requests = requests.get(resource) == overhead.get(resource) ? requests.with(resource, 0) : requests;
        }
        return requests;
    }

    /** Visits the evictable pods of each source in eviction order, while the destinations have room. */
    void forEachCandidate(List<NodeUsage> sources, Predicate<Pod> evictable, BiConsumer<NodeUsage, Pod> visitor) {
        Map<NodeUsage, List<Pod>> podsBySource = new HashMap<>();
        sources.forEach(source -> podsBySource.put(source, pass.podsOn(source.node, evictable)));
        pass.inTurn(sources, source -> {
            List<Pod> pods = podsBySource.remove(source);
            if (pods != null && hasRoom()) {
                pass.sort(pods, Pods.EVICTION_ORDER);
                pass.inTurn(pods, pod -> {
                    if (hasRoom() && toleratesADestination(pod)) {
                        visitor.accept(source, pod);
                    }
                });
            }
        });
    }

    /** Requests an eviction. If it succeeds, the pod's usage moves from the source to the destinations. */
    EvictionRequest evict(NodeUsage source, Pod pod, Resources usage, Supplier<String> why) {
        return pass.evict(pod, why).onEvicted(() -> {
            source.evictedPods++;
            source.usage = source.usage.minus(usage);
            available = available.minus(usage);
        });
    }

    private boolean hasRoom() {
        return resources.stream().allMatch(resource -> available.get(resource) > 0);
    }

    /** Taints of every effect count, and upstream also requires as many tolerations as there are taints. */
    private boolean toleratesADestination(Pod pod) {
        List<Toleration> tolerations = pod.spec().tolerations();
        return destinationTaints.stream()
                .anyMatch(taints -> tolerations.size() >= taints.size()
                        && taints.stream().allMatch(taint -> taint.isToleratedBy(tolerations)));
    }
}

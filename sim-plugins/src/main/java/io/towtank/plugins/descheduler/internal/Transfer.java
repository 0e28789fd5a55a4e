package io.towtank.plugins.descheduler.internal;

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
import org.jspecify.annotations.Nullable;

/**
 * What the two utilization strategies share: pods leave source nodes for as long as the destinations, taken together,
 * have room. Room is tested before an eviction and not against the pod, so a pod can go that fits nowhere.
 */
final class Transfer {
    /** How a strategy empties its sources. */
    interface Rules {
        /** Whether the strategy would evict the pod, filters aside. */
        boolean takes(Pod pod);

        /** Whether a source that has lost that many pods should lose another. */
        boolean goesOn(NodeLoad source, int evicted);

        /** What the pod's going frees, or {@code null} if that is not known, which spares it. */
        @Nullable
        Resources usage(Pod pod);

        /** Asks for the eviction. */
        EvictionRequest evict(Pod pod, NodeLoad source);
    }

    private final Pass pass;
    private final List<String> resources;
    private final Set<List<Taint>> destinationTaints = new LinkedHashSet<>();
    private Resources room = Resources.NONE;

    /** The destinations may be filled up to the targets. */
    Transfer(Pass pass, List<NodeLoad> destinations, Map<String, Double> targets) {
        this.pass = pass;
        this.resources = resourcesOf(targets);
        for (String resource : resources) {
            long sum = 0;
            for (NodeLoad destination : destinations) {
                sum += destination.room(resource, targets);
            }
            room = room.with(resource, sum);
        }
        destinations.forEach(
                destination -> destinationTaints.add(destination.node().taints()));
    }

    /** Those that count: cpu, memory, pods, and any other that has a threshold. */
    static List<String> resourcesOf(Map<String, Double> thresholds) {
        Set<String> names = new LinkedHashSet<>(List.of(Resources.CPU, Resources.MEMORY, Resources.PODS));
        names.addAll(thresholds.keySet());
        return List.copyOf(names);
    }

    /** Here upstream counts a pod's overhead only in the resources that its containers ask for. */
    static Resources freedBy(Pod pod, Pass pass) {
        Resources freed = pass.requests(pod);
        Resources overhead = pod.specFields().object("overhead", Resources::of);
        for (String resource : overhead.names()) {
            freed = freed.get(resource) == overhead.get(resource) ? freed.with(resource, 0) : freed;
        }
        return freed;
    }

    /** Works through the sources in their order, and through the pods of each by rank. */
    void drain(List<NodeLoad> sources, Rules rules) {
        Map<String, List<Pod>> podsByNode = new HashMap<>();
        sources.forEach(source -> podsByNode.put(source.node().name(), pass.podsOn(source.node(), rules::takes)));
        pass.inTurn(sources, source -> {
            List<Pod> pods = podsByNode.remove(source.node().name());
            if (pods != null && hasRoom()) {
                pass.sort(pods, Pods.RANK);
                drain(source, pods, rules);
            }
        });
    }

    private void drain(NodeLoad source, List<Pod> pods, Rules rules) {
        int[] evicted = {0};
        pass.inTurn(pods, pod -> {
            Resources freed = hasRoom() && rules.goesOn(source, evicted[0]) && toleratesADestination(pod)
                    ? rules.usage(pod)
                    : null;
            if (freed != null) {
                rules.evict(pod, source).onEvicted(() -> {
                    evicted[0]++;
                    source.release(freed);
                    room = room.minus(freed);
                });
            }
        });
    }

    private boolean hasRoom() {
        for (String resource : resources) {
            if (room.get(resource) <= 0) {
                return false;
            }
        }
        return true;
    }

    /** Taints of every effect count, and upstream also wants as many tolerations as there are taints. */
    private boolean toleratesADestination(Pod pod) {
        List<Toleration> tolerations = pod.spec().tolerations();
        for (List<Taint> taints : destinationTaints) {
            boolean tolerated = tolerations.size() >= taints.size();
            for (int i = 0; tolerated && i < taints.size(); i++) {
                tolerated = taints.get(i).isToleratedBy(tolerations);
            }
            if (tolerated) {
                return true;
            }
        }
        return false;
    }
}

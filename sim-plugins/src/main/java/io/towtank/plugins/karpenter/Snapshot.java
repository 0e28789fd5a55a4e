package io.towtank.plugins.karpenter;

import io.towtank.core.model.Labels;
import io.towtank.core.model.NodeSelector;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Taint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What all simulations share while the cluster does not change. */
final class Snapshot {
    private record Shape(String namespace, Labels labels, PodSpec spec, Requirements volumes) {}

    /** A pod to be planned, with the node that it is on. These sort by CPU and memory, largest first, and then by age. */
    record Waiting(Pod pod, PodData data, @Nullable StateNode node) implements Comparable<Waiting> {
        @Override
        public int compareTo(Waiting other) {
            int order = Long.compare(other.data.requests.cpu(), data.requests.cpu());
            order = order != 0 ? order : Long.compare(other.data.requests.memory(), data.requests.memory());
            order = order != 0
                    ? order
                    : Long.compare(pod.meta().creationTime(), other.pod.meta().creationTime());
            return order != 0 ? order : pod.uid().compareTo(other.pod.uid());
        }
    }

    /** The nodes that take pods: initialized ones first, and then by name. */
    final List<StateNode> nodes = new ArrayList<>();
    /** The free room of each of the {@link #nodes}. */
    final Resources[] rooms;
    /** The pending pods that no new node could help, with what is wrong with each. */
    final Map<Pod, String> ignored = new LinkedHashMap<>();
    /** The templates of the pools that can launch some type, in the order in which they are tried. */
    final List<ClaimTemplate> templates = new ArrayList<>();

    final List<NodePool> poolsWithoutTypes = new ArrayList<>();
    final Map<String, Resources> capacityByPool = new HashMap<>();
    final boolean hasSoftPoolTaints;
    final TopologyCounts counts;
    final Cluster cluster;

    private final Map<Shape, PodData> shapes = new HashMap<>();
    private final List<Waiting> backlog = new ArrayList<>();

    Snapshot(Cluster cluster) {
        this.cluster = cluster;
        List<Pod> displaced = new ArrayList<>();
        List<StateNode> uninitialized = new ArrayList<>();
        for (StateNode node : cluster.nodes()) {
            node.index = -1;
            if (node.takesPods()) {
                (node.isInitialized() ? nodes : uninitialized).add(node);
                capacityByPool.merge(node.poolName(), node.capacity(), Resources::plus);
            } else if (node.node() != null) {
                displaced.addAll(cluster.movablePods(node));
            }
        }
        nodes.addAll(uninitialized);
        rooms = new Resources[nodes.size()];
        for (int i = 0; i < rooms.length; i++) {
            nodes.get(i).index = i;
            rooms[i] = nodes.get(i).room(cluster.daemonSets());
        }
        for (ClaimTemplate template : cluster.templates()) {
            List<Catalogue.Choice> choices = template.catalogue.choices(template.requirements);
            if (choices.isEmpty()
                    || (cluster.options.strictMinValues
                            && !Catalogue.unmetMinValues(choices, template.requirements)
                                    .isEmpty())) {
                poolsWithoutTypes.add(template.pool);
            } else {
                templates.add(template);
            }
        }
        hasSoftPoolTaints = cluster.templates().stream()
                .flatMap(template -> template.taints().stream())
                .anyMatch(taint -> taint.effect() == Taint.Effect.PREFER_NO_SCHEDULE);
        counts = new TopologyCounts(cluster, nodes, cluster.templates());
        cluster.pendingPods().forEach(this::sortPending);
        displaced.forEach(pod -> backlog.add(waiting(pod)));
        backlog.sort(null);
    }

    /** The pending pods that a new node could help, and the movable pods of the nodes that are being deleted. */
    List<Waiting> backlog() {
        return backlog;
    }

    Waiting waiting(Pod pod) {
        return new Waiting(pod, dataOf(pod), pod.isBound() ? cluster.node(pod.nodeName()) : null);
    }

    private void sortPending(Pod pod) {
        NodeSelector required = pod.spec().nodeAffinity().required();
        String problem = required != null
                        && required.terms().stream()
                                .anyMatch(term -> !term.names().isEmpty())
                ? "node selector term with matchFields is not supported"
                : cluster.volumes.problem(pod);
        if (problem != null) {
            ignored.put(pod, problem);
        } else if (required == null
                || !dataOf(pod).requirements.get(KarpenterApi.POOL_LABEL).isEmpty()) {
            backlog.add(waiting(pod));
        }
    }

    PodData dataOf(Pod pod) {
        return shapes.computeIfAbsent(
                new Shape(pod.namespace(), pod.labels(), pod.spec(), cluster.volumes.requirements(pod)),
                shape -> new PodData(this, pod, shape.volumes(), cluster.options.ignoresPreferences));
    }
}

package io.towtank.plugins.descheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.NodeAffinity;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodAffinity;
import io.towtank.core.model.PodSpec;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Toleration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Tests whether a pod fits some node other than its own, by the descheduler's {@code nodeFit} rules. */
final class NodeFit implements Predicate<Pod> {
    private final ClusterCache cluster;
    private final List<Node> nodes;
    private final Predicate<Node> nodeFilter;
    private final Map<CacheKey, CachedFit> cache = new HashMap<>();

    /** Everything that the rules read of a pod, except its node. */
    private record CacheKey(
            NodeAffinity affinity,
            List<Toleration> tolerations,
            List<PodAffinity.Term> antiAffinity,
            String namespace,
            Resources requests) {}

    /** Holds at most two fitting nodes: if one is the pod's own, the other answers the test. */
    private static final class CachedFit {
        final List<Node> fitting = new ArrayList<>(2);
        long revision = -1;
    }

    NodeFit(ClusterCache cluster, List<Node> nodes, Predicate<Node> nodeFilter) {
        this.cluster = cluster;
        this.nodes = nodes;
        this.nodeFilter = nodeFilter;
    }

    @Override
    public boolean test(Pod pod) {
        PodSpec spec = pod.spec();
        List<PodAffinity.Term> antiAffinity = spec.podAntiAffinity().required();
        CacheKey key = new CacheKey(
                spec.nodeAffinity(),
                spec.tolerations(),
                antiAffinity,
                antiAffinity.isEmpty() ? "" : pod.namespace(),
                ClusterCache.requests(pod));
        CachedFit cached = cache.computeIfAbsent(key, unseen -> new CachedFit());
        for (Node node : cached.fitting) {
            if (!node.name().equals(pod.nodeName())
                    && (cached.revision == cluster.revision() || fitsNode(cluster, node, pod, false))) {
                return true;
            }
        }
        if (cached.revision == cluster.revision()) {
            return false;
        }
        cached.revision = cluster.revision();
        cached.fitting.clear();
        for (int i = 0; i < nodes.size() && cached.fitting.size() < 2; i++) {
            if (nodeFilter.test(nodes.get(i)) && fitsNode(cluster, nodes.get(i), pod, false)) {
                cached.fitting.add(nodes.get(i));
            }
        }
        return test(pod);
    }

    /** On its own node a pod needs no further room, and its anti-affinity does not match itself. */
    static boolean fitsNode(ClusterCache cluster, Node node, Pod pod, boolean isOwnNode) {
        return !node.isUnschedulable()
                && pod.spec().nodeAffinity().matches(node)
                && pod.spec().toleratesHardTaintsOf(node)
                && (isOwnNode || hasRoom(node.allocatable(), cluster.requested(node), ClusterCache.requests(pod)))
                && !violatesAntiAffinity(cluster, node, pod, isOwnNode);
    }

    private static boolean hasRoom(Resources allocatable, Resources requested, Resources requests) {
        boolean room = fits(requests.cpu(), allocatable.cpu() - requested.cpu())
                && fits(requests.memory(), allocatable.memory() - requested.memory())
                && fits(requests.pods(), allocatable.pods() - requested.pods())
                && fits(requests.ephemeralStorage(), allocatable.ephemeralStorage() - requested.ephemeralStorage());
        for (String other : requests.otherNames()) {
            room &= fits(requests.get(other), allocatable.get(other) - requested.get(other));
        }
        return room;
    }

    private static boolean fits(long request, long free) {
        return request == 0 || request <= free;
    }

    /** Upstream checks only the pod's own terms, and only against the pods on this node. */
    private static boolean violatesAntiAffinity(ClusterCache cluster, Node node, Pod pod, boolean isOwnNode) {
        for (PodAffinity.Term term : pod.spec().podAntiAffinity().required()) {
            if (!node.labels().has(term.topologyKey())) {
                continue;
            }
            List<String> namespaces = term.namespaces().isEmpty() ? List.of(pod.namespace()) : term.namespaces();
            for (Pod other : cluster.podsOn(node)) {
                if (!other.isFinished()
                        && namespaces.contains(other.namespace())
                        && term.selector().matches(other.labels())
                        && !(isOwnNode && other.name().equals(pod.name()))) {
                    return true;
                }
            }
        }
        return false;
    }
}

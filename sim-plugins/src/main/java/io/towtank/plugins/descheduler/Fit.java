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

/** Whether a pod fits another of some nodes, by the descheduler's own rules. */
final class Fit implements Predicate<Pod> {
    private final Sight sight;
    private final List<Node> nodes;
    private final Predicate<Node> wanted;
    private final Map<Shape, Finding> findings = new HashMap<>();

    /** All that the rules read of a pod, but its own node. */
    private record Shape(
            NodeAffinity affinity,
            List<Toleration> tolerations,
            List<PodAffinity.Term> shuns,
            String namespace,
            Resources requests) {}

    /** What the last search found for a shape. Two nodes are enough, as only one can be a pod's own. */
    private static final class Finding {
        final List<Node> fitting = new ArrayList<>(2);
        long revision = -1;
    }

    Fit(Sight sight, List<Node> nodes, Predicate<Node> wanted) {
        this.sight = sight;
        this.nodes = nodes;
        this.wanted = wanted;
    }

    @Override
    public boolean test(Pod pod) {
        PodSpec spec = pod.spec();
        List<PodAffinity.Term> shuns = spec.podAntiAffinity().required();
        Shape shape = new Shape(
                spec.nodeAffinity(),
                spec.tolerations(),
                shuns,
                shuns.isEmpty() ? "" : pod.namespace(),
                Sight.requests(pod));
        Finding finding = findings.computeIfAbsent(shape, unseen -> new Finding());
        for (Node node : finding.fitting) {
            if (!node.name().equals(pod.nodeName())
                    && (finding.revision == sight.revision() || takes(sight, node, pod, false))) {
                return true;
            }
        }
        if (finding.revision == sight.revision()) {
            return false;
        }
        finding.revision = sight.revision();
        finding.fitting.clear();
        for (int i = 0; i < nodes.size() && finding.fitting.size() < 2; i++) {
            if (wanted.test(nodes.get(i)) && takes(sight, nodes.get(i), pod, false)) {
                finding.fitting.add(nodes.get(i));
            }
        }
        return test(pod);
    }

    /** A pod that is at home needs no further room, and does not shun itself. */
    static boolean takes(Sight sight, Node node, Pod pod, boolean atHome) {
        return !node.isUnschedulable()
                && pod.spec().nodeAffinity().matches(node)
                && pod.spec().toleratesHardTaintsOf(node)
                && (atHome || hasRoom(node.allocatable(), sight.requested(node), Sight.requests(pod)))
                && !shunsAResident(sight, node, pod, atHome);
    }

    private static boolean hasRoom(Resources allocatable, Resources taken, Resources wanted) {
        boolean room = fits(wanted.cpu(), allocatable.cpu() - taken.cpu())
                && fits(wanted.memory(), allocatable.memory() - taken.memory())
                && fits(wanted.pods(), allocatable.pods() - taken.pods())
                && fits(wanted.ephemeralStorage(), allocatable.ephemeralStorage() - taken.ephemeralStorage());
        for (String other : wanted.otherNames()) {
            room &= fits(wanted.get(other), allocatable.get(other) - taken.get(other));
        }
        return room;
    }

    private static boolean fits(long wanted, long free) {
        return wanted == 0 || wanted <= free;
    }

    /** Only the pod's own rules count, and only against the pods of this one node. */
    private static boolean shunsAResident(Sight sight, Node node, Pod pod, boolean atHome) {
        for (PodAffinity.Term term : pod.spec().podAntiAffinity().required()) {
            if (!node.labels().has(term.topologyKey())) {
                continue;
            }
            List<String> namespaces = term.namespaces().isEmpty() ? List.of(pod.namespace()) : term.namespaces();
            for (Pod other : sight.podsOn(node)) {
                if (!other.isFinished()
                        && namespaces.contains(other.namespace())
                        && term.selector().matches(other.labels())
                        && !(atHome && other.name().equals(pod.name()))) {
                    return true;
                }
            }
        }
        return false;
    }
}

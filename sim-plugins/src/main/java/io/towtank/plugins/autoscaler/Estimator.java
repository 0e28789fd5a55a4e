package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Labels;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.PluginRejection;
import io.towtank.core.scheduler.Sandbox;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Packs bundles of like pods onto copies of one template, largest first, to see how many nodes they need. */
final class Estimator {
    private final Sandbox sandbox;
    private final Template template;
    private final int limit;
    private final Placer placer;
    private final List<NodeInfo> added = new ArrayList<>();
    private final List<Pod> placed = new ArrayList<>();
    private boolean exhausted;

    private Estimator(Sandbox sandbox, Template template, int limit) {
        this.sandbox = sandbox;
        this.template = template;
        this.limit = limit;
        this.placer = new Placer(sandbox);
    }

    /** What at most that many nodes of the group would do for the pods. The sandbox is left as it was. */
    static ExpansionOption estimate(
            Sandbox sandbox, Group group, Template template, List<List<Pod>> bundles, int limit) {
        Resources room = template.node().allocatable();
        List<List<Pod>> ordered = new ArrayList<>(bundles);
        ordered.sort(
                Comparator.comparingDouble(bundle -> -share(bundle.get(0).spec().requests(), room)));
        int mark = sandbox.mark();
        Estimator estimator = new Estimator(sandbox, template, limit);
        ordered.forEach(estimator::pack);
        int used = (int) estimator.added.stream().filter(estimator::isUsed).count();
        sandbox.undo(mark);
        return new ExpansionOption(group.spec, template.node(), used, estimator.placed);
    }

    private static double share(Resources requests, Resources room) {
        return (room.cpu() > 0 ? (double) requests.cpu() / (double) room.cpu() : 0)
                + (room.memory() > 0 ? (double) requests.memory() / (double) room.memory() : 0);
    }

    private void pack(List<Pod> bundle) {
        int done = 0;
        while (done < bundle.size() && placer.place(bundle.get(done), added, node -> true) != null) {
            placed.add(bundle.get(done++));
        }
        while (!exhausted && done < bundle.size() && (joinsLast(bundle.get(done)) || opensNode(bundle.get(done)))) {
            placed.add(bundle.get(done++));
        }
    }

    private boolean joinsLast(Pod pod) {
        if (added.isEmpty()) {
            return false;
        }
        NodeInfo last = added.get(added.size() - 1);
        // A pod that is spread over hosts can be refused here only because an earlier node's turn has come.
        return put(pod, last) || (isHeldBySpread(pod, last) && placer.place(pod, added, node -> true) != null);
    }

    private boolean isHeldBySpread(Pod pod, NodeInfo node) {
        if (pod.spec().spreadConstraints().stream()
                .noneMatch(each -> each.topologyKey().equals(Labels.HOSTNAME))) {
            return false;
        }
        PluginRejection refusal = sandbox.whyNot(pod, node);
        return refusal != null && refusal.plugin().equals("PodTopologySpread");
    }

    private boolean opensNode(Pod pod) {
        if (!added.isEmpty() && !isUsed(added.get(added.size() - 1))) {
            return false;
        }
        exhausted = added.size() >= limit;
        if (exhausted) {
            return false;
        }
        NodeInfo node = template.addTo(sandbox, "e-" + added.size());
        added.add(node);
        return put(pod, node);
    }

    private boolean put(Pod pod, NodeInfo node) {
        boolean fits = sandbox.fits(pod, node);
        if (fits) {
            sandbox.putPod(pod, node.name());
        }
        return fits;
    }

    private boolean isUsed(NodeInfo node) {
        return node.podCount() > template.residents().size();
    }
}

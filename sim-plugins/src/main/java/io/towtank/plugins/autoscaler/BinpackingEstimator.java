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

/** Estimates how many nodes pending pods need, by packing them, largest first, onto copies of a template. */
final class BinpackingEstimator {
    private final Sandbox sandbox;
    private final NodeTemplate template;
    private final int maxNodes;
    private final HintingSimulator simulator;
    private final List<NodeInfo> newNodes = new ArrayList<>();
    private final List<Pod> scheduled = new ArrayList<>();
    private boolean limitReached;

    private BinpackingEstimator(Sandbox sandbox, NodeTemplate template, int maxNodes) {
        this.sandbox = sandbox;
        this.template = template;
        this.maxNodes = maxNodes;
        this.simulator = new HintingSimulator(sandbox);
    }

    /** Packs the groups of equivalent pods onto at most {@code maxNodes} new nodes. The sandbox is left unchanged. */
    static ExpansionOption estimate(
            Sandbox sandbox, NodeGroupState group, NodeTemplate template, List<List<Pod>> podGroups, int maxNodes) {
        Resources allocatable = template.node().allocatable();
        List<List<Pod>> ordered = new ArrayList<>(podGroups);
        ordered.sort(
                Comparator.comparingDouble(pods -> -sizeScore(pods.get(0).spec().requests(), allocatable)));
        int mark = sandbox.mark();
        BinpackingEstimator estimator = new BinpackingEstimator(sandbox, template, maxNodes);
        ordered.forEach(estimator::pack);
        int used = (int) estimator.newNodes.stream().filter(estimator::isUsed).count();
        sandbox.undo(mark);
        return new ExpansionOption(group.spec, template.node(), used, estimator.scheduled);
    }

    private static double sizeScore(Resources requests, Resources allocatable) {
        return (allocatable.cpu() > 0 ? (double) requests.cpu() / (double) allocatable.cpu() : 0)
                + (allocatable.memory() > 0 ? (double) requests.memory() / (double) allocatable.memory() : 0);
    }

    private void pack(List<Pod> pods) {
        int next = 0;
        while (next < pods.size() && simulator.schedule(pods.get(next), newNodes, node -> true) != null) {
            scheduled.add(pods.get(next++));
        }
        while (!limitReached && next < pods.size() && (tryLastNode(pods.get(next)) || tryNewNode(pods.get(next)))) {
            scheduled.add(pods.get(next++));
        }
    }

    private boolean tryLastNode(Pod pod) {
        if (newNodes.isEmpty()) {
            return false;
        }
        NodeInfo last = newNodes.get(newNodes.size() - 1);
        // A hostname spread constraint may reject the last node and yet allow an earlier one.
        return tryNode(pod, last)
                || (isRejectedBySpread(pod, last) && simulator.schedule(pod, newNodes, node -> true) != null);
    }

    private boolean isRejectedBySpread(Pod pod, NodeInfo node) {
        if (pod.spec().spreadConstraints().stream()
                .noneMatch(each -> each.topologyKey().equals(Labels.HOSTNAME))) {
            return false;
        }
        PluginRejection rejection = sandbox.whyNot(pod, node);
        return rejection != null && rejection.plugin().equals("PodTopologySpread");
    }

    private boolean tryNewNode(Pod pod) {
        if (!newNodes.isEmpty() && !isUsed(newNodes.get(newNodes.size() - 1))) {
            return false;
        }
        limitReached = newNodes.size() >= maxNodes;
        if (limitReached) {
            return false;
        }
        NodeInfo node = template.addTo(sandbox, "e-" + newNodes.size());
        newNodes.add(node);
        return tryNode(pod, node);
    }

    private boolean tryNode(Pod pod, NodeInfo node) {
        boolean fits = sandbox.fits(pod, node);
        if (fits) {
            sandbox.putPod(pod, node.name());
        }
        return fits;
    }

    private boolean isUsed(NodeInfo node) {
        return node.podCount() > template.startupPods().size();
    }
}

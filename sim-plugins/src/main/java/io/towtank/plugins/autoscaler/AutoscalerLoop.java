package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.engine.Urgency;
import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.NodeInfo;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The autoscaler's main loop. A pass is one iteration of it, which upstream runs every {@code scan-interval}. */
final class AutoscalerLoop {
    private final AutoscalingContext context;
    private final PodListProcessor podListProcessor;
    private final ScaleUpOrchestrator scaleUp;

    private final ScaleDownPlanner planner;
    private final ScaleDownActuator scaleDown;

    AutoscalerLoop(ActorContext actor, Options options, List<ExpanderFactory> expanderFactories) {
        context = new AutoscalingContext(actor, options, expanderFactories, this::runOnce);
        podListProcessor = new PodListProcessor(context);
        scaleUp = new ScaleUpOrchestrator(context);
        planner = new ScaleDownPlanner(context);
        scaleDown = new ScaleDownActuator(context);
    }

    void start() {
        if (context.snapshot.groups().isEmpty()) {
            context.actor.mistake(
                    "idle-autoscaler", "the autoscaler has no node group, so it adds and removes no node");
        } else if (context.options.comparator.isIneffective(context.cloud.groups())) {
            context.actor.mistake(
                    "idle-autoscaler",
                    "balance-similar-node-groups finds no similar groups until balancing-ignore-label names "
                            + NodeGroup.LABEL);
        }
        context.cloud.onRecovery(context.actor, context::clusterChanged);
        context.snapshot.watch();
        context.unschedulable.watch();
        scaleDown.untaintLeftovers();
        context.schedulePass(context.now(), Urgency.WORK);
    }

    private void runOnce() {
        long cause = context.actor.cause();
        Set<String> changedNodes = context.snapshot.takeChangedNodes();
        if (context.options.scaleDownEnabled) {
            planner.candidates.update(changedNodes);
        }
        planner.unremovable.beginPass();
        context.templates.refresh(!context.unschedulable.isEmpty());
        if (context.clusterState.update()) {
            context.actor.setCause(cause);
            scale();
        } else {
            planner.unneeded().clear();
            context.events.statusWarning("ClusterUnhealthy", "Cluster is unhealthy");
            for (PendingPod pending : context.unschedulable.pods()) {
                context.unschedulable.note(pending.pod, "causes no scale-up, as too many nodes are not Ready");
            }
        }
        context.actor.setCause(cause);
        planner.unremovable.endPass();
    }

    private void scale() {
        long cause = context.actor.cause();
        int mark = context.sandbox.mark();
        List<Pod> drainingPods = scaleDown.drainingPods();
        BitSet upcoming = new BitSet();
        boolean waitsForMorePods = false;
        if (!context.unschedulable.isEmpty() || !drainingPods.isEmpty()) {
            addUpcoming(upcoming);
            List<PendingPod> podsToHelp = podListProcessor.process(drainingPods, upcoming);
            if (!podsToHelp.isEmpty() && !scaleUp.isAtMaxNodesTotal(podsToHelp)) {
                waitsForMorePods = podListProcessor.areAllNew(podsToHelp);
                if (!waitsForMorePods && scaleUp.scaleUp(podsToHelp)) {
                    scaleDown.startCooldownAfterAdd();
                }
            }
        }
        context.actor.setCause(cause);
        List<String> reservedNodes = podListProcessor.takeReservedNodes();
        if (context.options.scaleDownEnabled) {
            BitSet excluded = (BitSet) upcoming.clone();
            exclude(context.clusterState.starting(), excluded);
            exclude(scaleDown.nodesBeingDeleted(), excluded);
            // The pending pods that were placed in the sandbox count towards utilization, but only in this pass.
            planner.candidates.update(reservedNodes);
            planner.plan(excluded);
        }
        context.sandbox.undo(mark);
        context.sandbox.commit();
        planner.candidates.update(reservedNodes);
        if (!waitsForMorePods) {
            scaleDown.startDeletions(planner.unneeded().values());
        }
        scaleDown.updateSoftTaints(planner.unneeded());
        if (context.options.scaleUp.enforceMinSize() && scaleUp.scaleUpToMinSizes()) {
            scaleDown.startCooldownAfterAdd();
        }
    }

    /** Adds a template to the sandbox for each upcoming node, in place of the nodes that are still starting. */
    private void addUpcoming(BitSet indexes) {
        context.clusterState.starting().forEach(context.sandbox::removeNode);
        for (NodeGroupState group : context.snapshot.groups()) {
            for (int i = 0, count = group.upcoming(); i < count; i++) {
                NodeInfo node = context.templates.of(group).addTo(context.sandbox, "upcoming-" + i);
                indexes.set(node.index());
            }
        }
    }

    private void exclude(Collection<String> names, BitSet indexes) {
        for (String name : names) {
            NodeInfo node = context.snapshot.node(name);
            if (node != null) {
                indexes.set(node.index());
            }
        }
    }
}

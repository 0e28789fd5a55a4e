package io.towtank.plugins.autoscaler;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Filters out the pending pods that need no new node, and reserves room for them in the sandbox. */
final class PodListProcessor {
    private static final long POD_TIME_BUFFER = 2 * Times.SECOND;
    private static final long GPU_POD_TIME_BUFFER = 30 * Times.SECOND;

    private final AutoscalingContext context;
    private final HintingSimulator simulator;
    private final Set<String> reservedNodes = new LinkedHashSet<>();

    PodListProcessor(AutoscalingContext context) {
        this.context = context;
        this.simulator = new HintingSimulator(context.sandbox);
    }

    /**
     * Returns the pods that fit no node and are old enough, highest priority first.
     *
     * @param drainingPods the pods of nodes that are being drained
     * @param upcoming the indexes of the sandbox's nodes that do not exist yet
     */
    List<PendingPod> process(List<Pod> drainingPods, BitSet upcoming) {
        List<PendingPod> pods = new ArrayList<>();
        drainingPods.forEach(pod -> pods.add(new PendingPod(pod, new PodEquivalenceKey(pod), null)));
        for (PendingPod pending : context.unschedulable.pods()) {
            String nominated = pending.nominatedNode;
            if (pending.priority < context.options.expendablePriorityCutoff) {
                context.unschedulable.note(pending.pod, "is expendable, by its priority, and so causes no scale-up");
            } else if (!nominated.isEmpty() && context.snapshot.node(nominated) != null) {
                context.sandbox.putPod(pending.pod, nominated);
                reservedNodes.add(nominated);
            } else {
                pods.add(pending);
            }
        }
        pods.sort((first, second) -> Integer.compare(second.priority, first.priority));
        simulator.beginPass();
        List<NodeInfo> nodes = context.sandbox.cluster().nodes();
        Set<PodEquivalenceKey> unschedulableKeys = new HashSet<>();
        List<PendingPod> podsToHelp = new ArrayList<>();
        for (PendingPod pending : pods) {
            Pod pod = pending.pod;
            NodeInfo node =
                    unschedulableKeys.contains(pending.key) ? null : simulator.schedule(pod, nodes, any -> true);
            if (node == null) {
                unschedulableKeys.add(pending.key);
                if (pending.isDaemon) {
                    context.unschedulable.note(pod, "belongs to a DaemonSet, and so causes no scale-up");
                } else if (isOldEnough(pending)) {
                    podsToHelp.add(pending);
                }
            } else if (upcoming.get(node.index())) {
                context.unschedulable.fitsUpcoming(pod);
            } else {
                reservedNodes.add(node.name());
                context.unschedulable.note(
                        pod, "fits the node " + node.name() + " as the autoscaler sees it, so it needs no scale-up");
            }
        }
        return podsToHelp;
    }

    /** Returns the names of the existing nodes on which room was reserved since the last call. */
    List<String> takeReservedNodes() {
        List<String> names = List.copyOf(reservedNodes);
        reservedNodes.clear();
        return names;
    }

    private boolean isOldEnough(PendingPod pending) {
        long delay = context.options.scaleUp.newPodDelay();
        String annotation = pending.scaleUpDelay;
        try {
            delay = Math.max(delay, annotation.isEmpty() ? 0 : Durations.parse(annotation));
        } catch (BadInputException problem) {
            context.actor.mistake(
                    "bad-annotation",
                    "the annotation " + Pods.KEY_PREFIX + "pod-scale-up-delay is ignored: " + problem.problem());
        }
        boolean old = context.hasReached(pending.creationTime + delay);
        if (!old) {
            context.unschedulable.note(
                    pending.pod, "causes no scale-up until it is " + Durations.format(delay) + " old");
        }
        return old;
    }

    /** Whether the pods are so new that scale-up waits for more to arrive. It waits longer for GPU pods. */
    boolean areAllNew(List<PendingPod> pods) {
        long oldest = Long.MAX_VALUE;
        long oldestWithGpu = Long.MAX_VALUE;
        for (PendingPod pod : pods) {
            oldest = Math.min(oldest, pod.creationTime);
            if (pod.needsGpus) {
                oldestWithGpu = Math.min(oldestWithGpu, pod.creationTime);
            }
        }
        return !context.hasReached(oldest + POD_TIME_BUFFER)
                || (oldestWithGpu != Long.MAX_VALUE && !context.hasReached(oldestWithGpu + GPU_POD_TIME_BUFFER));
    }
}

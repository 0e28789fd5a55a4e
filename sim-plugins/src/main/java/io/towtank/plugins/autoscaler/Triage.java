package io.towtank.plugins.autoscaler;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.NodeInfo;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the pods that need a new node, and books room in the sandbox for those that do not. */
final class Triage {
    private final Parts parts;
    private final Picture picture;
    private final Waiting waiting;
    private final Placer placer;
    private final Set<String> booked = new LinkedHashSet<>();

    Triage(Parts parts, Picture picture, Waiting waiting) {
        this.parts = parts;
        this.picture = picture;
        this.waiting = waiting;
        this.placer = new Placer(parts.sandbox());
    }

    /**
     * Those that fit no node and are old enough, highest priority first.
     *
     * @param displaced the pods of nodes that are being drained
     * @param upcoming the indexes of the sandbox's nodes that do not exist yet
     */
    List<Pod> needy(List<Pod> displaced, BitSet upcoming) {
        List<Pod> pods = new ArrayList<>(displaced);
        for (Pod pod : waiting.pods()) {
            String nominated = pod.status().nominatedNodeName();
            if (pod.spec().priority() < parts.options().expendableBelow) {
                waiting.note(pod, "is expendable, by its priority, and so causes no scale-up");
            } else if (picture.node(nominated) != null) {
                parts.sandbox().putPod(pod, nominated);
                booked.add(nominated);
            } else {
                pods.add(pod);
            }
        }
        pods.sort(Comparator.comparingInt((Pod pod) -> pod.spec().priority()).reversed());
        placer.beginPass();
        List<NodeInfo> nodes = parts.sandbox().cluster().nodes();
        Set<Likeness> homeless = new HashSet<>();
        List<Pod> needy = new ArrayList<>();
        for (Pod pod : pods) {
            Likeness likeness = Likeness.of(pod);
            NodeInfo node = homeless.contains(likeness) ? null : placer.place(pod, nodes, any -> true);
            if (node == null) {
                homeless.add(likeness);
                if (Pods.isDaemon(pod)) {
                    waiting.note(pod, "belongs to a DaemonSet, and so causes no scale-up");
                } else if (isOldEnough(pod)) {
                    needy.add(pod);
                }
            } else if (upcoming.get(node.index())) {
                waiting.fitsUpcoming(pod);
            } else {
                booked.add(node.name());
                waiting.note(
                        pod, "fits the node " + node.name() + " as the autoscaler sees it, so it needs no scale-up");
            }
        }
        return needy;
    }

    /** The names of the real nodes on which room was booked since the last call. */
    List<String> takeBooked() {
        List<String> names = List.copyOf(booked);
        booked.clear();
        return names;
    }

    private boolean isOldEnough(Pod pod) {
        long delay = parts.options().up.newPodDelay();
        String own = Pods.annotation(pod, "pod-scale-up-delay");
        try {
            delay = Math.max(delay, own.isEmpty() ? 0 : Durations.parse(own));
        } catch (BadInputException problem) {
            parts.context()
                    .mistake(
                            "bad-annotation",
                            "the annotation " + Pods.PREFIX + "pod-scale-up-delay is ignored: " + problem.problem());
        }
        boolean old = parts.agenda().reached(pod.meta().creationTime() + delay);
        if (!old) {
            waiting.note(pod, "causes no scale-up until it is " + Durations.format(delay) + " old");
        }
        return old;
    }

    /** Whether more pods are likely to follow, so that a scale-up waits. Those that ask for GPUs get longer. */
    boolean areAllNew(List<Pod> pods) {
        long oldest = Long.MAX_VALUE;
        long oldestWithGpu = Long.MAX_VALUE;
        for (Pod pod : pods) {
            oldest = Math.min(oldest, pod.meta().creationTime());
            if (pod.spec().requests().get(Pods.GPU) > 0) {
                oldestWithGpu = Math.min(oldestWithGpu, pod.meta().creationTime());
            }
        }
        return !parts.agenda().reached(oldest + 2 * Times.SECOND)
                || (oldestWithGpu != Long.MAX_VALUE && !parts.agenda().reached(oldestWithGpu + 30 * Times.SECOND));
    }
}

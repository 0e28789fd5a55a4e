package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Gpus;
import io.towtank.core.model.Pod;
import org.jspecify.annotations.Nullable;

/** One version of a pod that needs a node, with what each pass reads of it. A pass then seldom visits the pod itself. */
final class PendingPod {
    final Pod pod;
    final PodEquivalenceKey key;
    final int priority;
    final long creationTime;
    final String nominatedNode;
    final String scaleUpDelay;
    final boolean isDaemon;
    final boolean needsGpus;

    /** Null for a pod that is still on a draining node. */
    final UnschedulablePods.@Nullable Entry entry;

    PendingPod(Pod pod, PodEquivalenceKey key, UnschedulablePods.@Nullable Entry entry) {
        this.pod = pod;
        this.key = key;
        this.entry = entry;
        priority = pod.spec().priority();
        creationTime = pod.meta().creationTime();
        nominatedNode = pod.status().nominatedNodeName();
        scaleUpDelay = Pods.annotation(pod, "pod-scale-up-delay");
        isDaemon = Pods.isDaemon(pod);
        needsGpus = Gpus.resourceIn(pod.spec().requests()) != null;
    }
}

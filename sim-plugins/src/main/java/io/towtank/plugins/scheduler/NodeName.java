package io.towtank.plugins.scheduler;

import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Rejection;

/** Restricts a pod to its {@code nodeName}. Such a pod is already bound, so the scheduler never sees it. */
final class NodeName implements FilterPlugin {
    private static final Rejection OTHER_NODE = Rejection.unresolvable("node(s) didn't match the requested node name");

    @Override
    public Filtering prepareFilter(Pod pod) {
        return pod.isBound()
                ? Filtering.by(node -> node.name().equals(pod.nodeName()) ? null : OTHER_NODE)
                : Filtering.skip();
    }
}

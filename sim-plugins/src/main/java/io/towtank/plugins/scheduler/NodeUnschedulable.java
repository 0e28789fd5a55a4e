package io.towtank.plugins.scheduler;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Taint;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.Rejection;
import org.jspecify.annotations.Nullable;

/** Keeps pods off cordoned nodes, unless they tolerate that. */
final class NodeUnschedulable implements FilterPlugin {
    private static final Taint CORDON = Taint.of(Taint.UNSCHEDULABLE, Taint.Effect.NO_SCHEDULE);
    private static final Rejection CORDONED = Rejection.unresolvable("node(s) were unschedulable");

    private final TaintCounts taintCounts;
    private final Filtering uncordoned;

    NodeUnschedulable(Handle handle) {
        taintCounts = TaintCounts.of(handle.cluster());
        uncordoned = new NodeResultCache<Taint>(handle.cluster(), (cordon, node) -> node.isUnschedulable() ? 1 : 0)
                .forRule(CORDON)
                .filtering(cordoned -> CORDONED);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        if (taintCounts.cordoned == 0 || tolerates(pod)) {
            return Filtering.skip();
        }
        return uncordoned;
    }

    @Override
    public void hints(Hints hints) {
        hints.on(Kind.NODE, (before, after) -> isOpen(after) && !isOpen(before) ? Hints.ALL : Hints.NONE);
        hints.onOwnChange((before, after) -> tolerates(after) && !tolerates(before));
    }

    private static boolean isOpen(@Nullable Node node) {
        return node != null && !node.isUnschedulable();
    }

    private static boolean tolerates(Pod pod) {
        return CORDON.isToleratedBy(pod.spec().tolerations());
    }
}

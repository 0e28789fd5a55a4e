package io.towtank.plugins.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.Hints;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The hint that upstream adds to each plugin that listens for new nodes but not for taints. */
final class TaintHint {
    private TaintHint() {}

    /** Any change of a node's taints, or the end of its cordon, wakes all pods that the plugin has refused. */
    static Predicate<Pod> helps(@Nullable Node before, @Nullable Node after) {
        boolean changed = before != null
                && after != null
                && (!before.taints().equals(after.taints()) || (before.isUnschedulable() && !after.isUnschedulable()));
        return changed ? Hints.ALL : Hints.NONE;
    }
}

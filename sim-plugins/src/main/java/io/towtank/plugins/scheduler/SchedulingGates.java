package io.towtank.plugins.scheduler;

import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.PreEnqueuePlugin;

/** Keeps a pod out of the queue until its scheduling gates are gone. */
final class SchedulingGates implements PreEnqueuePlugin {
    @Override
    public boolean admits(Pod pod) {
        return pod.spec().schedulingGates().isEmpty();
    }

    @Override
    public void hints(Hints hints) {
        hints.onOwnChange((before, after) -> admits(after));
    }
}

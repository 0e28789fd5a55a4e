package io.towtank.plugins.scheduler;

import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.PostFilterPlugin;
import io.towtank.core.scheduler.PostFilterResult;

/** Adds upstream's DynamicResources text to a failed pod's message. Devices are not modelled. */
final class DynamicResources implements FilterPlugin, PostFilterPlugin {
    private static final PostFilterResult NOTHING_TO_FREE = PostFilterResult.pass("no new claims to deallocate");
    private static final PostFilterResult NO_CYCLE_STATE = PostFilterResult.abort("not found");

    @Override
    public Filtering prepareFilter(Pod pod) {

        return Filtering.skip();
    }

    /** If an earlier PreFilter rejected the pod, upstream's plugin finds no cycle state and aborts the PostFilters. */
    @Override
    public PostFilterResult postFilter(FailedAttempt attempt) {
        return attempt.wasRefusedOutright() ? NO_CYCLE_STATE : NOTHING_TO_FREE;
    }
}

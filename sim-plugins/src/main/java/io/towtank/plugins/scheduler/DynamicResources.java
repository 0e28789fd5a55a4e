package io.towtank.plugins.scheduler;

import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.PostFilterPlugin;
import io.towtank.core.scheduler.PostFilterResult;

/** What shows of DynamicResources in a cluster without devices: its words in a failed pod's message. The API server warns of claims. */
final class DynamicResources implements FilterPlugin, PostFilterPlugin {
    private static final PostFilterResult NOTHING_TO_FREE = PostFilterResult.pass("no new claims to deallocate");
    private static final PostFilterResult UNPREPARED = PostFilterResult.abort("not found");

    @Override
    public Filtering prepareFilter(Pod pod) {

        return Filtering.skip();
    }

    /** When an earlier plugin has refused the pod outright, upstream's misses its own state, which ends the post-filters. */
    @Override
    public PostFilterResult postFilter(FailedAttempt attempt) {
        return attempt.wasRefusedOutright() ? UNPREPARED : NOTHING_TO_FREE;
    }
}

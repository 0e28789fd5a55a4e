package io.towtank.plugins.scheduler;

import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.scheduler.Completion;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.FilterPlugin;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.Hints;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.PostFilterPlugin;
import io.towtank.core.scheduler.PostFilterResult;
import io.towtank.core.scheduler.PreBindPlugin;
import io.towtank.core.scheduler.PreEnqueuePlugin;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.ReservePlugin;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Allocates devices to a pod's ResourceClaims. It watches nothing until a pod has a claim. */
final class DynamicResources implements PreEnqueuePlugin, FilterPlugin, PostFilterPlugin, ReservePlugin, PreBindPlugin {
    private static final PostFilterResult NOTHING_TO_FREE = PostFilterResult.pass("no new claims to deallocate");
    private static final PostFilterResult NO_CYCLE_STATE = PostFilterResult.abort("not found");

    private final Handle handle;
    private @Nullable ClaimScheduling claims;

    /** The search is bounded by a number of steps, so the timeout has no effect. */
    record Args(Optional<Duration> filterTimeout) {}

    DynamicResources(Handle handle) {
        this.handle = handle;
    }

    private ClaimScheduling claims() {
        if (claims == null) {
            claims = new ClaimScheduling(handle);
        }
        return claims;
    }

    @Override
    public void hints(Hints hints) {
        claims().hints(hints);
    }

    @Override
    public boolean admits(Pod pod) {
        return !PodClaim.anyIn(pod) || claims().admits(pod);
    }

    @Override
    public Filtering prepareFilter(Pod pod) {
        return PodClaim.anyIn(pod) ? claims().prepareFilter(pod) : Filtering.skip();
    }

    /** If an earlier PreFilter rejected the pod, upstream's plugin finds no cycle state and aborts the PostFilters. */
    @Override
    public PostFilterResult postFilter(FailedAttempt attempt) {
        if (attempt.wasRefusedBefore(this)) {
            return NO_CYCLE_STATE;
        }
        String message = PodClaim.anyIn(attempt.pod()) ? claims().postFilter(attempt) : null;
        return message == null ? NOTHING_TO_FREE : PostFilterResult.pass(message);
    }

    @Override
    public @Nullable Rejection reserve(Pod pod, NodeInfo node) {
        return PodClaim.anyIn(pod) ? claims().reserve(pod, node) : null;
    }

    @Override
    public void unreserve(Pod pod, String nodeName) {
        if (PodClaim.anyIn(pod)) {
            claims().unreserve(pod);
        }
    }

    @Override
    public void preBind(Pod pod, String nodeName, Completion done) {
        if (PodClaim.anyIn(pod)) {
            claims().preBind(pod, done);
        } else {
            done.succeed();
        }
    }
}

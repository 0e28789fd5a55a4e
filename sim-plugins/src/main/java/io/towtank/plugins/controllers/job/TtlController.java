package io.towtank.plugins.controllers.job;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.View;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.SyncOptions;
import org.jspecify.annotations.Nullable;

/** Deletes a finished Job, and its pods, after its {@code ttlSecondsAfterFinished}. */
public final class TtlController {
    private final ActorContext context;
    private final View<Unstructured> jobs;
    private final WorkQueue<Key<Unstructured>> queue;

    private TtlController(ActorContext context, SyncOptions options) {
        this.context = context;
        this.jobs = context.view(Kind.JOB);
        this.queue = new WorkQueue<>(context, options.limit().connect(context), options.workers(), this::sync);
    }

    public static Actor actor(SyncOptions options) {
        return context -> {
            TtlController controller = new TtlController(context, options);
            controller.jobs.onChange(controller::changed);
        };
    }

    private void changed(@Nullable Unstructured before, @Nullable Unstructured after) {
        if (before != null) {
            queue.cancelLater(before.key());
        }
        if (after != null && expiry(after) != Long.MAX_VALUE) {
            queue.addAt(after.key(), expiry(after));
        }
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Unstructured job = jobs.get(key);
        if (job != null && expiry(job) <= context.now()) {
            api.delete(key, Deletion.DEFAULT.withUid(job.uid()).withPropagation(Deletion.Propagation.FOREGROUND));
        }
    }

    private static long expiry(Unstructured job) {
        Long seconds = job.spec().number("ttlSecondsAfterFinished");
        Condition end = seconds == null || job.isTerminating() ? null : Jobs.end(job);
        return seconds == null || end == null ? Long.MAX_VALUE : Math.max(0, end.since()) + Times.seconds(seconds);
    }
}

package com.example.scheduling;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Backoff;
import io.towtank.core.actor.Flags;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.time.Duration;

/** Deletes each pod some time after it has finished. */
final class FinishedPodCleaner {
    static Actor actor(Flags flags) {
        long ttl = flags.duration("ttl", Duration.ofHours(1).toNanos(), "How long a finished pod is kept.");
        Backoff retries = new Backoff(
                Duration.ofSeconds(1).toNanos(), Duration.ofMinutes(5).toNanos());
        return context -> {
            View<Pod> pods = context.view(Kind.POD);
            WorkQueue<Key<Pod>> queue = new WorkQueue<>(context, context.api(), 2, retries, (key, api) -> {
                Pod pod = pods.get(key);
                if (pod != null && pod.isFinished()) {
                    api.delete(pod);
                }
            });
            pods.onChange((before, after) -> {
                if (after != null && after.isFinished()) {
                    queue.addAt(after.key(), context.now() + ttl);
                } else if (before != null) {
                    queue.cancelLater(before.key());
                }
            });
        };
    }
}

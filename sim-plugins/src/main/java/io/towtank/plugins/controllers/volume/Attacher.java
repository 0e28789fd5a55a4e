package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.model.Disks;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

/** Stands in for every driver's external attacher, which always succeeds after the latency {@code volumeAttachment}. */
final class Attacher {
    static final String FINALIZER = "external-attacher/towtank";

    private final ActorContext context;
    private final View<Unstructured> attachments;
    private final WorkQueue<Key<Unstructured>> queue;

    Attacher(ActorContext context) {
        this.context = context;
        this.attachments = context.view(Kind.VOLUME_ATTACHMENT);
        this.queue = new WorkQueue<>(context, context.api(), this::finish);
    }

    void start() {
        attachments.onChange((before, after) -> {
            if (after != null
                    && !Disks.isAttached(after)
                    && (before == null || before.isTerminating() != after.isTerminating())) {
                queue.addAt(after.key(), context.now() + context.draw(Latencies.VOLUME_ATTACHMENT));
            }
        });
    }

    private void finish(Key<Unstructured> key, ApiClient api) {
        Unstructured attachment = attachments.get(key);
        if (attachment != null) {
            api.patch(
                    attachment,
                    current -> current.isTerminating()
                            ? current.withMeta(current.meta()
                                    .withFinalizers(current.meta().finalizers().stream()
                                            .filter(finalizer -> !finalizer.startsWith("external-attacher/"))
                                            .toList()))
                            : current.withStatus(current.status().with("attached", true)));
        }
    }
}

package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Setup;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.LazyController;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.List;

/** Creates the claim of each {@code ephemeral} volume. The pod owns it, so it is collected with the pod. */
public final class EphemeralVolumeController {
    private final ActorContext context;
    private final WorkQueue<Key<Pod>> queue;

    private EphemeralVolumeController(ActorContext context, ApiClient client) {
        this.context = context;
        this.queue = new WorkQueue<>(context, client, this::sync);
    }

    public static Actor actor(Setup setup, RateLimit limit) {
        Actor controller = context -> new EphemeralVolumeController(context, limit.connect(context)).start();
        return setup.server().list(Kind.POD).stream().anyMatch(EphemeralVolumeController::needsClaims)
                ? controller
                : LazyController.until(
                        setup.journal(),
                        change -> change.before() == null && change.object() instanceof Pod pod && needsClaims(pod),
                        controller);
    }

    private static boolean needsClaims(Pod pod) {
        for (Fields volume : pod.spec().volumes()) {
            if (volume.has("ephemeral")) {
                return true;
            }
        }
        return false;
    }

    private void start() {
        context.view(Kind.POD).onChange((before, after) -> {
            if (before == null && after != null && needsClaims(after)) {
                queue.add(after.key());
            }
        });
        // A pod may be waiting for that name, as when a StatefulSet's pod follows another.
        context.view(Kind.PERSISTENT_VOLUME_CLAIM).onChange((before, after) -> {
            Owner owner = before == null || after != null ? null : before.meta().controller();
            if (before != null && owner != null && owner.is(Kind.POD)) {
                queue.add(Kind.POD.key(before.namespace(), owner.name()));
            }
        });
    }

    private void sync(Key<Pod> key, ApiClient api) {
        Pod pod = context.view(Kind.POD).get(key);
        if (pod == null || pod.isTerminating()) {
            return;
        }
        for (Fields volume : pod.spec().volumes()) {
            if (volume.has("ephemeral")) {
                provide(
                        pod,
                        volume.string("name", ""),
                        volume.object("ephemeral").object("volumeClaimTemplate"),
                        api);
            }
        }
    }

    private void provide(Pod pod, String volume, Fields template, ApiClient api) {
        Key<Unstructured> key = Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), pod.name() + "-" + volume);
        Unstructured existing = context.view(Kind.PERSISTENT_VOLUME_CLAIM).get(key);
        if (existing == null) {
            Meta meta = Meta.named(key.namespace(), key.name())
                    .withLabels(Labels.of(template.object("metadata").object("labels")))
                    .withAnnotations(template.object("metadata").object("annotations"))
                    .withOwners(List.of(Owner.controller(pod)));
            api.create(Unstructured.of(key.kind(), meta, Fields.of("spec", template.object("spec"))))
                    .then(reply -> {
                        if (!reply.isOk()) {
                            fail(
                                    pod,
                                    volume,
                                    "create PVC " + key.name() + ": "
                                            + reply.refusal().getMessage());
                        }
                    });
        } else if (existing.meta().owners().stream()
                .noneMatch(owner -> owner.uid().equals(pod.uid()))) {
            fail(pod, volume, "PVC " + key + " was not created for pod " + pod.key() + " (pod is not owner)");
        }
    }

    private void fail(Pod pod, String volume, String why) {
        context.events("ephemeral_volume")
                .warning(pod.key(), "FailedBinding", () -> "ephemeral volume " + volume + ": " + why);
    }
}

package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.RateLimit;
import io.towtank.plugins.shared.Volumes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Holds a deleted claim while a scheduled pod uses it, and a deleted volume while it is bound, each by a finalizer. */
public final class VolumeProtection {
    private final ActorContext context;
    private final Kind<Unstructured> kind;
    private final String finalizer;
    private final WorkQueue<Key<Unstructured>> queue;
    /** How many scheduled pods use each claim. It is kept from the first deletion of a claim on. */
    private final Map<Key<Unstructured>, Integer> users = new HashMap<>();

    private boolean watchesPods;

    private VolumeProtection(ActorContext context, RateLimit limit, Kind<Unstructured> kind, String finalizer) {
        this.context = context;
        this.kind = kind;
        this.finalizer = finalizer;
        this.queue = new WorkQueue<>(context, limit.connect(context), this::sync);
    }

    public static Actor ofClaims(RateLimit limit) {
        return context -> new VolumeProtection(
                        context, limit, Kind.PERSISTENT_VOLUME_CLAIM, "kubernetes.io/pvc-protection")
                .start();
    }

    public static Actor ofVolumes(RateLimit limit) {
        return context ->
                new VolumeProtection(context, limit, Kind.PERSISTENT_VOLUME, "kubernetes.io/pv-protection").start();
    }

    private void start() {
        context.view(kind).onChange((before, after) -> {
            if (after != null && after.isTerminating() == isProtected(after)) {
                queue.add(after.key());
            }
        });
    }

    private boolean isProtected(Unstructured object) {
        return object.meta().finalizers().contains(finalizer);
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Unstructured object = context.view(kind).get(key);
        if (object == null || object.isTerminating() != isProtected(object)) {
            return;
        }
        if (!object.isTerminating()) {
            api.patch(object, this::withProtection);
        } else if (!isInUse(object)) {
            api.patch(object, current -> current.withMeta(current.meta().withoutFinalizer(finalizer)));
        }
    }

    private Unstructured withProtection(Unstructured object) {
        return object.isTerminating() || isProtected(object)
                ? object
                : object.withMeta(object.meta().withFinalizer(finalizer));
    }

    private boolean isInUse(Unstructured object) {
        if (kind.equals(Kind.PERSISTENT_VOLUME)) {
            return Volumes.phase(object).equals(Volumes.BOUND);
        }
        if (!watchesPods) {
            watchesPods = true;
            context.view(Kind.POD).onChange((before, after) -> {
                count(after, 1);
                count(before, -1);
            });
        }
        return users.containsKey(object.key());
    }

    private void count(@Nullable Pod pod, int change) {
        // A pod that was deleted by force no longer holds its claims, though a finalizer may hold the pod.
        if (pod == null || !pod.isBound() || (pod.isTerminating() && pod.meta().deletionGraceSeconds() == 0)) {
            return;
        }
        for (String name : pod.claimNames()) {
            Key<Unstructured> claim = kind.key(pod.namespace(), name);
            if (Counts.add(users, claim, change)) {
                queue.add(claim);
            }
        }
    }
}

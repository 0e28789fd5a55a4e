package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.Volumes;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Releases a volume whose claim has been deleted, and then keeps, deletes or frees it, as its policy says. */
final class Reclaimer {
    private final ActorContext context;
    private final Set<String> unpairedInDump;
    private final View<Unstructured> volumes;
    private final View<Unstructured> claims;
    private final WorkQueue<Key<Unstructured>> queue;

    Reclaimer(ActorContext context, ApiClient client, Set<String> unpairedInDump) {
        this.context = context;
        this.unpairedInDump = unpairedInDump;
        this.volumes = context.view(Kind.PERSISTENT_VOLUME);
        this.claims = context.view(Kind.PERSISTENT_VOLUME_CLAIM);
        this.queue = new WorkQueue<>(context, client, 1, this::sync);
    }

    void start(View.Index<Key<Unstructured>, Unstructured> byClaim) {
        volumes.onChange((before, after) -> {
            if (after != null) {
                queue.add(after.key());
            }
        });
        claims.onChange((before, after) -> {
            if (before != null
                    && (after == null || !Objects.equals(Volumes.volumeOf(before), Volumes.volumeOf(after)))) {
                byClaim.get(before.key()).forEach(volume -> queue.add(volume.key()));
            }
        });
    }

    private void sync(Key<Unstructured> key, ApiClient api) {
        Unstructured volume = volumes.get(key);
        if (volume == null || unpairedInDump.contains(volume.uid())) {
            return;
        }
        Key<Unstructured> claimKey = Volumes.claimOf(volume);
        if (claimKey == null || Volumes.claimUid(volume).isEmpty()) {
            if (!Volumes.phase(volume).equals("Available")) {
                api.update(Volumes.inPhase(volume, "Available"));
            }
        } else if (!isWanted(volume, claims.get(claimKey))) {
            // The view may be stale and data could be lost, so the claim is read from the API server.
            api.get(claimKey).then(reply -> {
                if (!isWanted(volume, reply.isOk() ? reply.value() : null)) {
                    reclaim(volume, api);
                }
            });
        }
    }

    private static boolean isWanted(Unstructured volume, @Nullable Unstructured claim) {
        if (claim == null || !Volumes.pointsAt(volume, claim)) {
            return false;
        }
        Key<Unstructured> chosen = Volumes.volumeOf(claim);
        return chosen == null || chosen.equals(volume.key());
    }

    private void reclaim(Unstructured volume, ApiClient api) {
        String policy = volume.spec().string("persistentVolumeReclaimPolicy", "Retain");
        if (!Volumes.phase(volume).equals("Released")) {
            api.update(Volumes.inPhase(volume, "Released"));
        } else if (policy.equals("Delete")) {
            // A dump's volumes carry the finalizers of their driver, which is not here to take them off.
            api.patch(
                    volume,
                    current -> current.withMeta(current.meta()
                            .withFinalizers(current.meta().finalizers().stream()
                                    .filter(each -> !each.startsWith("external-"))
                                    .toList())));
            api.delete(volume);
        } else if (policy.equals("Recycle")) {
            api.update(volume.withSpec(volume.spec().without("claimRef")))
                    .onSuccess(freed -> context.events("persistentvolume-controller")
                            .normal(freed.key(), "VolumeRecycled", () -> "Volume recycled"));
        }
    }
}

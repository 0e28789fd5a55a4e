package io.towtank.plugins.controllers.volume;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.shared.Volumes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The pods that want each volume: those that are bound and have not finished, terminating ones too. */
final class VolumeUsers {
    private final View<Unstructured> claims;
    private final View.Index<Key<Unstructured>, Unstructured> claimsByVolume;
    private final View<Pod> pods;
    private final Map<Key<Unstructured>, Set<Key<Pod>>> podsByClaim = new HashMap<>();
    private final Consumer<Key<Unstructured>> changed;

    /** The listener gets each volume whose users have changed. */
    VolumeUsers(ActorContext context, Consumer<Key<Unstructured>> changed) {
        this.claims = context.view(Kind.PERSISTENT_VOLUME_CLAIM);
        this.claimsByVolume = claims.index(Volumes::volumeOf);
        this.pods = context.view(Kind.POD);
        this.changed = changed;
    }

    void start() {
        pods.onChange(this::podChanged);
        claims.onChange((before, after) -> {
            if (after != null && podsByClaim.containsKey(after.key())) {
                tell(after);
            } else if (after == null) {
                tell(before);
            }
        });
    }

    /** In the order in which they were bound. */
    List<Pod> of(Key<Unstructured> volume) {
        List<Pod> users = new ArrayList<>(1);
        for (Unstructured claim : claimsByVolume.get(volume)) {
            for (Key<Pod> key : podsByClaim.getOrDefault(claim.key(), Set.of())) {
                users.add(Objects.requireNonNull(pods.get(key)));
            }
        }
        return users;
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        Pod old = wantsVolumes(before) ? before : null;
        Pod now = wantsVolumes(after) ? after : null;
        if (old != null && now != null && old.uid().equals(now.uid())) {
            return;
        }
        if (old != null) {
            forClaims(
                    old,
                    claim -> podsByClaim.computeIfPresent(
                            claim, (same, users) -> users.remove(old.key()) && users.isEmpty() ? null : users));
        }
        if (now != null) {
            forClaims(
                    now,
                    claim -> podsByClaim
                            .computeIfAbsent(claim, first -> new LinkedHashSet<>(2))
                            .add(now.key()));
        }
    }

    private void forClaims(Pod pod, Consumer<Key<Unstructured>> action) {
        for (String name : pod.claimNames()) {
            Key<Unstructured> claim = Kind.PERSISTENT_VOLUME_CLAIM.key(pod.namespace(), name);
            action.accept(claim);
            tell(claims.get(claim));
        }
    }

    private void tell(@Nullable Unstructured claim) {
        Key<Unstructured> volume = claim == null ? null : Volumes.volumeOf(claim);
        if (volume != null) {
            changed.accept(volume);
        }
    }

    private static boolean wantsVolumes(@Nullable Pod pod) {
        return pod != null && pod.isBound() && !pod.isFinished();
    }
}

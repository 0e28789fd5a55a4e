package io.towtank.plugins.scheduler.coscheduling;

import io.towtank.core.engine.Timer;
import io.towtank.core.model.Gangs;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.Handle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a gang that does not fit from costing anything. Upstream's retries without pause, since the room that it gives
 * back wakes its other pods. Here it is parked after a few such rounds, until the cluster changes.
 */
final class Retries {
    private static final int FIRST_ROUNDS = 5;
    private static final int ROUNDS_AFTER_CHANGE = 2;
    /** By then the queue has flushed a pod that no hint woke. */
    private static final long FLUSHED_AFTER = 6 * Times.MINUTE;

    /** The filters read these kinds, besides nodes and pods. */
    private static final List<Kind<?>> FILTER_INPUTS = List.of(
            Kind.PERSISTENT_VOLUME_CLAIM,
            Kind.PERSISTENT_VOLUME,
            Kind.STORAGE_CLASS,
            Kind.CSI_NODE,
            Kind.NAMESPACE,
            Kind.DEVICE_CLASS,
            Kind.RESOURCE_SLICE,
            Kind.RESOURCE_CLAIM);

    private final Handle handle;
    private final Map<Gang, Integer> roundsLeft = new HashMap<>();
    private final Map<Gang, Parked> parked = new LinkedHashMap<>();
    private final Set<Gang> awaitingFlush = new HashSet<>();
    private @Nullable Timer flushed;

    /** @param contended whether the waiting pods of another gang held room in the last round */
    private record Parked(String reason, boolean contended) {}

    Retries(Handle handle) {
        this.handle = handle;
        FILTER_INPUTS.forEach(kind -> handle.view(kind).onChange((before, after) -> clusterChanged()));
        handle.view(Gangs.KIND).onChange((before, after) -> clusterChanged());
        handle.view(Kind.NODE).onChange((before, after) -> clusterChanged());
        handle.view(Kind.POD).onChange((before, after) -> {
            if (before == null || after == null || differ(before, after)) {
                clusterChanged();
            }
        });
    }

    private static boolean differ(Pod before, Pod after) {
        return before.isBound() != after.isBound()
                || before.isActive() != after.isActive()
                || before.isFinished() != after.isFinished()
                || !before.labels().equals(after.labels())
                || !before.spec().equals(after.spec());
    }

    /** Null unless the gang is parked. */
    @Nullable
    String whyParked(Gang gang) {
        Parked state = parked.get(gang);
        return state == null ? null : state.reason();
    }

    /** Some of the gang's pods found room, and have to give it back. */
    void roundFailed(Gang gang, String reason, boolean contended) {
        int left = roundsLeft.getOrDefault(gang, FIRST_ROUNDS) - 1;
        roundsLeft.put(gang, left);
        if (left <= 0) {
            parked.putIfAbsent(gang, new Parked(reason, contended));
        }
    }

    /** No pod waits for a permit any more, so one gang that had to share the room gets a round alone. */
    void roomReleased() {
        parked.entrySet().stream()
                .filter(entry -> entry.getValue().contended())
                .map(Map.Entry::getKey)
                .findFirst()
                .ifPresent(gang -> resume(gang, 1));
    }

    /** The gang was refused for a reason whose end wakes no pod, so only the queue's flush will try it again. */
    void awaitFlush(Gang gang) {
        if (awaitingFlush.add(gang) && gang.backedOffUntil > handle.context().now()) {
            holdUntilFlush();
        }
    }

    void forget(Gang gang) {
        roundsLeft.remove(gang);
        parked.remove(gang);
        if (awaitingFlush.remove(gang) && awaitingFlush.isEmpty() && flushed != null) {
            flushed.cancel();
        }
    }

    private void clusterChanged() {
        if (!parked.isEmpty()) {
            List.copyOf(parked.keySet()).forEach(gang -> resume(gang, ROUNDS_AFTER_CHANGE));
        }
        if (!awaitingFlush.isEmpty()) {
            holdUntilFlush();
        }
    }

    /** The flush alone does not keep a run from settling, but after a change it may place the gang. */
    private void holdUntilFlush() {
        if (flushed != null) {
            flushed.cancel();
        }
        flushed = handle.context().after(FLUSHED_AFTER, () -> {});
    }

    private void resume(Gang gang, int rounds) {
        parked.remove(gang);
        roundsLeft.put(gang, rounds);
        // The scheduler must have seen the change, and the released pods must be back in its queue.
        handle.context().after(0, () -> gang.members.values().forEach(handle::activate));
    }
}

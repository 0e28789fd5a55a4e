package io.towtank.plugins.autoscaler;

import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Provisioning;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the unschedulable pods, and reports each one's scale-up status: as an event, as a journal note where upstream
 * emits no event, and as the condition {@code NodeProvisioningInProgress} of KEP-3990.
 */
final class UnschedulablePods {
    private static final String FITS_UPCOMING = "fits a node that is on its way, so it needs no further scale-up";
    private static final String NOT_TRIGGERED = "NotTriggerScaleUp";

    private final AutoscalingContext context;
    private final Map<Key<Pod>, Entry> entries = new LinkedHashMap<>();

    /** Pods that are stuck alike share one text, which is then quick to compare. */
    private String lastNotTriggered = "";

    /** Replicas share one key, which is then quick to compare. */
    private final Map<PodEquivalenceKey, PodEquivalenceKey> keys = new HashMap<>();

    static final class Entry {
        final long cause;
        Pod pod;

        @Nullable
        PendingPod pending;

        String lastStatus = "";
        String lastNotTriggeredEvent = "";
        long repeatsDroppedUntil = Times.NEVER;

        Entry(Pod pod, long cause) {
            this.pod = pod;
            this.cause = cause;
        }
    }

    UnschedulablePods(AutoscalingContext context) {
        this.context = context;
    }

    void watch() {
        context.actor.view(Kind.POD).onChange(this::podChanged);
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (after != null && Pods.isUnschedulable(after)) {
            Entry entry = entries.get(after.key());
            if (entry == null) {
                entries.put(after.key(), new Entry(after, context.actor.cause()));
                context.hurry();
                context.clusterChanged();
                return;
            }
            String nominated = entry.pod.status().nominatedNodeName();
            if (!Pods.equalsIgnoringStatus(entry.pod, after)
                    || !nominated.equals(after.status().nominatedNodeName())
                    || Provisioning.hasFailed(entry.pod) != Provisioning.hasFailed(after)) {
                context.clusterChanged();
            }
            entry.pod = after;
            entry.pending = null;
        } else if (before != null && !before.isBound() && entries.remove(before.key()) != null) {
            context.clusterChanged();
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Returns a new list of the pods. With {@code spreadFallback: ignore}, their failed provisioning is hidden. */
    List<PendingPod> pods() {
        if (keys.size() > 2 * entries.size()) {
            keys.clear();
        }
        List<PendingPod> pods = new ArrayList<>(entries.size());
        for (Entry entry : entries.values()) {
            if (entry.pending == null) {
                Pod pod = context.options.ignoresSpreadFallback && Provisioning.hasFailed(entry.pod)
                        ? entry.pod.withCondition(Condition.of(Provisioning.CONDITION, true, context.now()))
                        : entry.pod;
                entry.pending =
                        new PendingPod(pod, keys.computeIfAbsent(new PodEquivalenceKey(pod), key -> key), entry);
            }
            pods.add(entry.pending);
        }
        return pods;
    }

    /** Makes the pod's failed scheduling attempt the journal's cause of what follows. */
    void setCauseTo(Pod pod) {
        Entry entry = entries.get(pod.key());
        if (entry != null) {
            context.actor.setCause(entry.cause);
        }
    }

    /** Writes the pod's status to the journal, unless it is unchanged. */
    void note(Pod pod, String status) {
        Entry entry = entries.get(pod.key());
        if (entry != null && !entry.lastStatus.equals(status)) {
            entry.lastStatus = status;
            context.actor.setCause(entry.cause);
            context.actor.note(pod.key(), () -> status);
        }
    }

    void fitsUpcoming(Pod pod) {
        note(pod, FITS_UPCOMING);
        Entry entry = entries.get(pod.key());
        // A reported failure is kept. Otherwise a pod that fits only through spread fallback would lose the fallback.
        if (entry != null && !Provisioning.hasFailed(entry.pod)) {
            setProvisioningCondition(entry, true);
        }
    }

    void triggered(Pod pod, String message) {
        emit(pod, "TriggeredScaleUp", message);
        Entry entry = entries.get(pod.key());
        if (entry != null) {
            entry.lastStatus = FITS_UPCOMING;
            setProvisioningCondition(entry, true);
        }
    }

    void notTriggered(List<PendingPod> pods, String reasons) {
        String text = "pod didn't trigger scale-up: " + reasons;
        lastNotTriggered = text.equals(lastNotTriggered) ? lastNotTriggered : text;
        String message = lastNotTriggered;
        for (PendingPod pending : pods) {
            Pod pod = pending.pod;
            Entry entry = pending.entry;
            if (entry != null
                    && entry.repeatsDroppedUntil > context.now()
                    && entry.lastStatus.equals(message)
                    && entry.lastNotTriggeredEvent.equals(message)) {
                context.actor.setCause(entry.cause);
                setProvisioningCondition(entry, false);
                continue;
            }
            long allowedAt = emit(pod, NOT_TRIGGERED, message);
            if (entry != null) {
                if (allowedAt <= context.now()) {
                    entry.lastNotTriggeredEvent = message;
                    entry.repeatsDroppedUntil = context.events.nextAllowedTime(pod.key(), NOT_TRIGGERED);
                } else if (!entry.lastNotTriggeredEvent.equals(message)) {
                    context.schedulePass(allowedAt, Urgency.IDLE);
                }
                setProvisioningCondition(entry, false);
            }
        }
    }

    /** Emits the event, or a journal note if it is dropped as a repeat. Returns when the event is next allowed. */
    private long emit(Pod pod, String reason, String message) {
        setCauseTo(pod);
        long allowedAt = context.events.nextAllowedTime(pod.key(), reason);
        Entry entry = entries.get(pod.key());
        if (allowedAt > context.now()) {
            note(pod, message);
        } else if (entry != null) {
            entry.lastStatus = message;
        }
        context.events.normal(pod.key(), reason, () -> message);
        return allowedAt;
    }

    private void setProvisioningCondition(Entry entry, boolean inProgress) {
        if (!context.options.setsProvisioningCondition) {
            return;
        }
        Condition current = entry.pod.status().conditions().get(Provisioning.CONDITION);
        if (current == null || current.isTrue() != inProgress) {
            Condition condition = Condition.of(Provisioning.CONDITION, inProgress, context.now());
            context.actor.api().patch(entry.pod, pod -> pod.withCondition(condition));
        }
    }
}

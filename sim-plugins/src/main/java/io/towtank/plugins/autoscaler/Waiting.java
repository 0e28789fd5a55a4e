package io.towtank.plugins.autoscaler;

import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Provisioning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The pods that the scheduler found no node for, and what each has been told: by an event, by a note in the journal
 * where upstream is silent, and by the condition of KEP-3990.
 */
final class Waiting {
    private static final String ON_ITS_WAY = "fits a node that is on its way, so it needs no further scale-up";
    private static final String NOT_TRIGGERED = "NotTriggerScaleUp";

    private final Parts parts;
    private final Map<Key<Pod>, Entry> entries = new LinkedHashMap<>();

    private static final class Entry {
        final long cause;
        Pod pod;
        String verdict = "";
        String announced = "";

        Entry(Pod pod, long cause) {
            this.pod = pod;
            this.cause = cause;
        }
    }

    Waiting(Parts parts) {
        this.parts = parts;
    }

    void watch() {
        parts.context().view(Kind.POD).onChange(this::podChanged);
    }

    private void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (after != null && Pods.isUnschedulable(after)) {
            Entry entry = entries.get(after.key());
            if (entry == null) {
                entries.put(after.key(), new Entry(after, parts.context().cause()));
                parts.agenda().changed();
                return;
            }
            if (!Pods.isSameButForStatus(entry.pod, after)
                    || !entry.pod
                            .status()
                            .nominatedNodeName()
                            .equals(after.status().nominatedNodeName())
                    || Provisioning.hasFailed(entry.pod) != Provisioning.hasFailed(after)) {
                parts.agenda().changed();
            }
            entry.pod = after;
        } else if (before != null && !before.isBound() && entries.remove(before.key()) != null) {
            parts.agenda().changed();
        }
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** The pods as the filters are to see them, in a new list. */
    List<Pod> pods() {
        List<Pod> pods = new ArrayList<>(entries.size());
        for (Entry entry : entries.values()) {
            boolean forced = parts.options().keepsSpreadHard && Provisioning.hasFailed(entry.pod);
            pods.add(
                    forced
                            ? entry.pod.withCondition(Condition.of(Provisioning.CONDITION, true, parts.now()))
                            : entry.pod);
        }
        return pods;
    }

    /** Makes the scheduler's failure with that pod the cause of what follows. */
    void blame(Pod pod) {
        Entry entry = entries.get(pod.key());
        if (entry != null) {
            parts.context().setCause(entry.cause);
        }
    }

    /** Journals what became of the pod, unless that is known. */
    void note(Pod pod, String verdict) {
        Entry entry = entries.get(pod.key());
        if (entry != null && !entry.verdict.equals(verdict)) {
            entry.verdict = verdict;
            parts.context().setCause(entry.cause);
            parts.context().note(pod.key(), () -> verdict);
        }
    }

    void fitsUpcoming(Pod pod) {
        note(pod, ON_ITS_WAY);
        Entry entry = entries.get(pod.key());
        // A failure stands, or a pod that fits only because it has fallen back would be held again.
        if (entry != null && !Provisioning.hasFailed(entry.pod)) {
            report(entry, true);
        }
    }

    void triggered(Pod pod, String message) {
        tell(pod, "TriggeredScaleUp", message);
        Entry entry = entries.get(pod.key());
        if (entry != null) {
            entry.verdict = ON_ITS_WAY;
            report(entry, true);
        }
    }

    void refused(Pod pod, String reasons) {
        String message = "pod didn't trigger scale-up: " + reasons;
        long chance = tell(pod, NOT_TRIGGERED, message);
        Entry entry = entries.get(pod.key());
        if (entry != null) {
            if (chance <= parts.now()) {
                entry.announced = message;
            } else if (!entry.announced.equals(message)) {
                parts.agenda().wakeAt(chance, Urgency.IDLE);
            }
            report(entry, false);
        }
    }

    /** Emits the event, or notes its message if it is held back. Gives the time at which it gets through. */
    private long tell(Pod pod, String reason, String message) {
        blame(pod);
        long chance = parts.events().nextChance(pod.key(), reason);
        Entry entry = entries.get(pod.key());
        if (chance > parts.now()) {
            note(pod, message);
        } else if (entry != null) {
            entry.verdict = message;
        }
        parts.events().normal(pod.key(), reason, () -> message);
        return chance;
    }

    private void report(Entry entry, boolean inProgress) {
        Condition known = entry.pod.status().conditions().get(Provisioning.CONDITION);
        if (parts.options().reportsProvisioning && (known == null || known.isTrue() != inProgress)) {
            Condition condition = Condition.of(Provisioning.CONDITION, inProgress, parts.now());
            parts.context().api().patch(entry.pod, pod -> pod.withCondition(condition));
        }
    }
}

package io.towtank.plugins.controllers.daemonset;

import io.towtank.core.actor.Backoff;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.controllers.workload.Readiness;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One DaemonSet's pods on one node, and what should become of them. */
final class Slot {
    private static final Backoff AFTER_FAILURE = new Backoff(Times.SECOND, 15 * Times.MINUTE);
    private static final Comparator<Pod> OLDEST_FIRST = Comparator.<Pod, Boolean>comparing(pod -> !pod.isBound())
            .thenComparingLong(pod -> pod.meta().creationTime())
            .thenComparing(Pod::name);

    final String node;
    final List<Pod> pods = new ArrayList<>(1);
    final List<Pod> doomed = new ArrayList<>(0);
    final Set<Fact> facts = EnumSet.noneOf(Fact.class);

    /** When the states change without any event; {@code Long.MAX_VALUE} if they do not. */
    long recheckAt = Long.MAX_VALUE;

    /** The pod that an update replaces. */
    @Nullable
    Pod outdated;

    private int failures;
    private long lastFailure;

    Slot(String node) {
        this.node = node;
    }

    void noteFailure(long now) {
        failures = now - lastFailure > 2 * AFTER_FAILURE.max() ? 1 : failures + 1;
        lastFailure = now;
    }

    void forgetFailures() {
        failures = 0;
    }

    void judge(DaemonSpec spec, @Nullable Node seen, long now) {
        facts.clear();
        doomed.clear();
        recheckAt = Long.MAX_VALUE;
        pods.sort(OLDEST_FIRST);
        DaemonSpec.Fit fit = spec.fit(seen);
        boolean wanted = fit == DaemonSpec.Fit.RUN;
        note(Fact.DESIRED, wanted);
        note(wanted ? Fact.SCHEDULED : Fact.MISSCHEDULED, seen != null && !pods.isEmpty());
        if (wanted && !pods.isEmpty()) {
            note(Fact.READY, pods.get(0).isReady());
            note(Fact.AVAILABLE, isAvailable(pods.get(0), spec, now));
            note(Fact.UPDATED, spec.revision.covers(pods.get(0)));
        }
        Pod fresh = null;
        Pod old = null;
        for (Pod pod : pods) {
            boolean isFresh = spec.revision.covers(pod);
            if (pod.isTerminating()) {
                continue;
            }
            if (fit == DaemonSpec.Fit.NONE) {
                // The pod garbage collector deletes the pods of a node that is gone.
                doom(pod, seen != null || !pod.isBound());
            } else if (pod.isFinished()) {
                doom(pod, pod.phase() != Phase.FAILED || hasCome(lastFailure + AFTER_FAILURE.after(failures), now));
            } else if (spec.surges() ? (isFresh ? fresh : old) != null : fresh != null || old != null) {
                doom(pod, true);
            } else if (isFresh) {
                fresh = pod;
            } else {
                old = pod;
            }
        }
        outdated = old;
        note(Fact.NEEDS_POD, wanted && (pods.isEmpty() || (spec.surges() && fresh == null && old == null)));
        if (spec.rolling && (wanted || !pods.isEmpty())) {
            judgeUpdate(spec, wanted, fresh, old, now);
        }
    }

    private void judgeUpdate(DaemonSpec spec, boolean wanted, @Nullable Pod fresh, @Nullable Pod old, long now) {
        if (spec.surges()) {
            Pod serving = old != null ? old : fresh;
            note(Fact.SERVED, serving != null && isAvailable(serving, spec, now));
        }
        if (old == null) {
            note(Fact.IN_FLUX, !spec.surges() && (fresh == null || !isAvailable(fresh, spec, now)));
        } else if (fresh != null) {
            note(Fact.IN_FLUX, true);
            doom(old, !old.isReady() || isAvailable(fresh, spec, now));
        } else if (wanted || !spec.surges()) {
            boolean available = isAvailable(old, spec, now);
            note(available ? Fact.WAITS_FOR_UPDATE : Fact.FREE_TO_UPDATE, true);
            note(Fact.IN_FLUX, !available && !spec.surges());
        } else if (isAvailable(old, spec, now)) {
            note(Fact.WAITS_FOR_REMOVAL, true);
        } else {
            doom(old, true);
        }
    }

    private boolean isAvailable(Pod pod, DaemonSpec spec, long now) {
        return hasCome(Readiness.availableAt(pod, spec.minReady), now);
    }

    private boolean hasCome(long time, long now) {
        if (time > now) {
            recheckAt = Math.min(recheckAt, time);
        }
        return time <= now;
    }

    private void doom(Pod pod, boolean goes) {
        if (goes) {
            doomed.add(pod);
            facts.add(Fact.HAS_DOOMED);
        }
    }

    private void note(Fact fact, boolean holds) {
        if (holds) {
            facts.add(fact);
        }
    }
}

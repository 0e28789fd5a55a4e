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
final class NodeDaemonPods {
    private static final Backoff AFTER_FAILURE = new Backoff(Times.SECOND, 15 * Times.MINUTE);
    private static final Comparator<Pod> OLDEST_FIRST = Comparator.<Pod, Boolean>comparing(pod -> !pod.isBound())
            .thenComparingLong(pod -> pod.meta().creationTime())
            .thenComparing(Pod::name);

    final String node;
    final List<Pod> pods = new ArrayList<>(1);
    final List<Pod> toDelete = new ArrayList<>(0);
    final Set<NodeState> states = EnumSet.noneOf(NodeState.class);

    /** When the states change without any event; {@code Long.MAX_VALUE} if they do not. */
    long recheckAt = Long.MAX_VALUE;

    /** The pod that an update replaces. */
    @Nullable
    Pod outdated;

    /** Whether it awaits the next evaluation. */
    boolean isChanged;

    private int failures;
    private long lastFailure;

    NodeDaemonPods(String node) {
        this.node = node;
    }

    void noteFailure(long now) {
        failures = now - lastFailure > 2 * AFTER_FAILURE.max() ? 1 : failures + 1;
        lastFailure = now;
    }

    void forgetFailures() {
        failures = 0;
    }

    void evaluate(DaemonSpec spec, @Nullable Node seen, long now) {
        states.clear();
        toDelete.clear();
        recheckAt = Long.MAX_VALUE;
        pods.sort(OLDEST_FIRST);
        DaemonSpec.Fit fit = spec.fit(seen);
        boolean wanted = fit == DaemonSpec.Fit.RUN;
        note(NodeState.DESIRED, wanted);
        note(wanted ? NodeState.SCHEDULED : NodeState.MISSCHEDULED, seen != null && !pods.isEmpty());
        if (wanted && !pods.isEmpty()) {
            note(NodeState.READY, pods.get(0).isReady());
            note(NodeState.AVAILABLE, isAvailable(pods.get(0), spec, now));
            note(NodeState.UPDATED, spec.revision.covers(pods.get(0)));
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
                deleteIf(pod, seen != null || !pod.isBound());
            } else if (pod.isFinished()) {
                deleteIf(pod, pod.phase() != Phase.FAILED || hasCome(lastFailure + AFTER_FAILURE.after(failures), now));
            } else if (spec.surges() ? (isFresh ? fresh : old) != null : fresh != null || old != null) {
                deleteIf(pod, true);
            } else if (isFresh) {
                fresh = pod;
            } else {
                old = pod;
            }
        }
        outdated = old;
        note(NodeState.NEEDS_POD, wanted && (pods.isEmpty() || (spec.surges() && fresh == null && old == null)));
        if (spec.rolling && (wanted || !pods.isEmpty())) {
            evaluateUpdate(spec, wanted, fresh, old, now);
        }
    }

    private void evaluateUpdate(DaemonSpec spec, boolean wanted, @Nullable Pod fresh, @Nullable Pod old, long now) {
        if (spec.surges()) {
            Pod serving = old != null ? old : fresh;
            note(NodeState.SERVED, serving != null && isAvailable(serving, spec, now));
        }
        if (old == null) {
            note(NodeState.UPDATING, !spec.surges() && (fresh == null || !isAvailable(fresh, spec, now)));
        } else if (fresh != null) {
            note(NodeState.UPDATING, true);
            deleteIf(old, !old.isReady() || isAvailable(fresh, spec, now));
        } else if (wanted || !spec.surges()) {
            boolean available = isAvailable(old, spec, now);
            note(available ? NodeState.WAITS_FOR_UPDATE : NodeState.FREE_TO_UPDATE, true);
            note(NodeState.UPDATING, !available && !spec.surges());
        } else if (isAvailable(old, spec, now)) {
            note(NodeState.WAITS_FOR_REMOVAL, true);
        } else {
            deleteIf(old, true);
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

    private void deleteIf(Pod pod, boolean condition) {
        if (condition) {
            toDelete.add(pod);
            states.add(NodeState.HAS_PODS_TO_DELETE);
        }
    }

    private void note(NodeState state, boolean holds) {
        if (holds) {
            states.add(state);
        }
    }
}

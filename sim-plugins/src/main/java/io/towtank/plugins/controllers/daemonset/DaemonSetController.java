package io.towtank.plugins.controllers.daemonset;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.IntOrPercent;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.ControllerHistory;
import io.towtank.plugins.controllers.workload.PodControl;
import io.towtank.plugins.controllers.workload.Revision;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.SyncOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps one pod of a DaemonSet on each node that suits it, and rolls updates out. */
public final class DaemonSetController implements ControlLoop.Controller<Pod, DaemonPods> {
    private static final int MOST_IN_ONE_SYNC = 250;

    private final ActorContext context;
    private final ControlLoop<Pod, DaemonPods> loop;

    /** The pods of one node share their affinity, which is then checked and compiled once. */
    private final Map<String, Fields> pins = new HashMap<>();

    private @Nullable ControllerHistory history;

    private DaemonSetController(ActorContext context, SyncOptions options) {
        this.context = context;
        this.loop = new ControlLoop<>(context, options, Kind.DAEMON_SET, Kind.POD, this);
    }

    public static Actor actor(SyncOptions options) {
        return context -> new DaemonSetController(context, options).loop.start();
    }

    @Override
    public DaemonPods newDependents() {
        return new DaemonPods(context.random());
    }

    @Override
    public void watching(View<Pod> view) {
        context.view(Kind.NODE).onChange(this::nodeChanged);
        history = new ControllerHistory(context, loop);
    }

    private void nodeChanged(@Nullable Node before, @Nullable Node after) {
        if (history == null
                || (before != null
                        && after != null
                        && before.labels().equals(after.labels())
                        && before.taints().equals(after.taints()))) {
            return;
        }
        String name = (after != null ? after : Objects.requireNonNull(before)).name();
        if (after == null) {
            pins.remove(name);
        }
        for (Unstructured set : context.view(Kind.DAEMON_SET).list()) {
            if (loop.dependentsOf(set).nodeChanged(set, name, after)) {
                loop.trigger(set);
            }
        }
    }

    @Override
    public void sync(Sync sync, DaemonPods daemons) {
        if (sync.owner().isTerminating()) {
            return;
        }
        List<Revision> all = Objects.requireNonNull(history).of(sync.owner());
        Revision latest = history.latest(sync, daemons, all);
        if (latest == null) {
            return;
        }
        DaemonSpec spec = daemons.evaluate(sync, latest, context.view(Kind.NODE));
        List<NodeDaemonPods> toFill = daemons.take(NodeState.NEEDS_POD, MOST_IN_ONE_SYNC);
        List<Pod> toDelete = new ArrayList<>();
        for (NodeDaemonPods entry : daemons.take(NodeState.HAS_PODS_TO_DELETE, MOST_IN_ONE_SYNC)) {
            entry.toDelete.forEach(pod -> noteIfFinished(sync, entry, pod));
            toDelete.addAll(entry.toDelete);
        }
        if (toFill.isEmpty() && toDelete.isEmpty()) {
            for (NodeDaemonPods entry : toUpdate(spec, daemons)) {
                if (spec.surges()) {
                    toFill.add(entry);
                } else {
                    toDelete.add(Objects.requireNonNull(entry.outdated));
                }
            }
            int spare = daemons.total(NodeState.SERVED) - daemons.total(NodeState.DESIRED);
            for (NodeDaemonPods entry : daemons.take(NodeState.WAITS_FOR_REMOVAL, Math.min(spare, MOST_IN_ONE_SYNC))) {
                toDelete.add(Objects.requireNonNull(entry.outdated));
            }
            ControllerHistory.cut(sync, all, revision -> revision.equals(latest) || daemons.hasPodsOf(revision));
        }
        Fields status = status(sync.owner(), daemons);
        sync.attributeToLastTrigger();
        PodControl.create(
                sync,
                toFill.size(),
                index -> spec.podWith(pins.computeIfAbsent(toFill.get(index).node, DaemonSpec::pinTo)),
                (made, refusal) -> PodControl.delete(sync, toDelete, (gone, last) -> sync.writeStatus(status)));
    }

    private static List<NodeDaemonPods> toUpdate(DaemonSpec spec, DaemonPods daemons) {
        IntOrPercent share = spec.surges() ? spec.maxSurge : spec.maxUnavailable;
        int room = Math.max(1, share.roundedUp(daemons.total(NodeState.DESIRED))) - daemons.total(NodeState.UPDATING);
        List<NodeDaemonPods> entries = daemons.take(NodeState.FREE_TO_UPDATE, MOST_IN_ONE_SYNC);
        entries.addAll(daemons.take(NodeState.WAITS_FOR_UPDATE, Math.min(room, MOST_IN_ONE_SYNC - entries.size())));
        return entries;
    }

    private static void noteIfFinished(Sync sync, NodeDaemonPods entry, Pod pod) {
        Key<Pod> key = pod.key();
        String node = entry.node;
        if (pod.phase() == Phase.FAILED) {
            entry.noteFailure(sync.now());
            sync.warning(
                    "FailedDaemonPod",
                    () -> "Found failed daemon pod " + key + " on node " + node + ", will try to kill it");
        } else if (pod.phase() == Phase.SUCCEEDED) {
            sync.normal(
                    "SucceededDaemonPod",
                    () -> "Found succeeded daemon pod " + key + " on node " + node + ", will try to delete it");
        }
    }

    private static Fields status(Unstructured set, DaemonPods daemons) {
        return Fields.builder()
                .put("currentNumberScheduled", daemons.total(NodeState.SCHEDULED))
                .put("numberMisscheduled", daemons.total(NodeState.MISSCHEDULED))
                .put("desiredNumberScheduled", daemons.total(NodeState.DESIRED))
                .put("numberReady", daemons.total(NodeState.READY))
                .putUnlessZero("observedGeneration", set.meta().generation())
                .putUnlessZero("updatedNumberScheduled", daemons.total(NodeState.UPDATED))
                .putUnlessZero("numberAvailable", daemons.total(NodeState.AVAILABLE))
                .putUnlessZero(
                        "numberUnavailable", daemons.total(NodeState.DESIRED) - daemons.total(NodeState.AVAILABLE))
                .build();
    }
}

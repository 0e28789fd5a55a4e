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
import io.towtank.plugins.controllers.shared.Share;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.History;
import io.towtank.plugins.controllers.workload.PodControl;
import io.towtank.plugins.controllers.workload.Revision;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps one pod of a DaemonSet on each node that suits it, and rolls updates out. */
public final class DaemonSetController implements ControlLoop.Controller<Pod, Daemons> {
    private static final int MOST_IN_ONE_SYNC = 250;

    private final ActorContext context;
    private final ControlLoop<Pod, Daemons> loop;
    private @Nullable History history;

    private DaemonSetController(ActorContext context, Tuning tuning) {
        this.context = context;
        this.loop = new ControlLoop<>(context, tuning, Kind.DAEMON_SET, Kind.POD, this);
    }

    public static Actor actor(Tuning tuning) {
        return context -> new DaemonSetController(context, tuning).loop.start();
    }

    @Override
    public Daemons newDependents() {
        return new Daemons(context.random());
    }

    @Override
    public void watching(View<Pod> view) {
        context.view(Kind.NODE).onChange(this::nodeChanged);
        history = new History(context, loop);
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
        for (Unstructured set : context.view(Kind.DAEMON_SET).list()) {
            if (loop.dependentsOf(set).nodeChanged(set, name, after)) {
                loop.upset(set);
            }
        }
    }

    @Override
    public void sync(Sync sync, Daemons daemons) {
        if (sync.owner().isTerminating()) {
            return;
        }
        List<Revision> all = Objects.requireNonNull(history).of(sync.owner());
        Revision latest = history.latest(sync, daemons, all);
        if (latest == null) {
            return;
        }
        DaemonSpec spec = daemons.judge(sync, latest, context.view(Kind.NODE));
        List<Slot> toFill = daemons.take(Fact.NEEDS_POD, MOST_IN_ONE_SYNC);
        List<Pod> toDelete = new ArrayList<>();
        for (Slot slot : daemons.take(Fact.HAS_DOOMED, MOST_IN_ONE_SYNC)) {
            slot.doomed.forEach(pod -> noteIfFinished(sync, slot, pod));
            toDelete.addAll(slot.doomed);
        }
        if (toFill.isEmpty() && toDelete.isEmpty()) {
            for (Slot slot : toUpdate(spec, daemons)) {
                if (spec.surges()) {
                    toFill.add(slot);
                } else {
                    toDelete.add(Objects.requireNonNull(slot.outdated));
                }
            }
            int spare = daemons.total(Fact.SERVED) - daemons.total(Fact.DESIRED);
            for (Slot slot : daemons.take(Fact.WAITS_FOR_REMOVAL, Math.min(spare, MOST_IN_ONE_SYNC))) {
                toDelete.add(Objects.requireNonNull(slot.outdated));
            }
            History.cut(sync, all, revision -> revision.equals(latest) || daemons.hasPodsOf(revision));
        }
        Fields status = status(sync.owner(), daemons);
        sync.blameLastUpset();
        PodControl.create(
                sync,
                toFill.size(),
                index -> spec.podFor(toFill.get(index).node),
                (made, refusal) -> PodControl.delete(sync, toDelete, (gone, last) -> sync.writeStatus(status)));
    }

    private static List<Slot> toUpdate(DaemonSpec spec, Daemons daemons) {
        Share share = spec.surges() ? spec.maxSurge : spec.maxUnavailable;
        int room = Math.max(1, share.roundedUp(daemons.total(Fact.DESIRED))) - daemons.total(Fact.IN_FLUX);
        List<Slot> slots = daemons.take(Fact.FREE_TO_UPDATE, MOST_IN_ONE_SYNC);
        slots.addAll(daemons.take(Fact.WAITS_FOR_UPDATE, Math.min(room, MOST_IN_ONE_SYNC - slots.size())));
        return slots;
    }

    private static void noteIfFinished(Sync sync, Slot slot, Pod pod) {
        Key<Pod> key = pod.key();
        String node = slot.node;
        if (pod.phase() == Phase.FAILED) {
            slot.noteFailure(sync.now());
            sync.warning(
                    "FailedDaemonPod",
                    () -> "Found failed daemon pod " + key + " on node " + node + ", will try to kill it");
        } else if (pod.phase() == Phase.SUCCEEDED) {
            sync.normal(
                    "SucceededDaemonPod",
                    () -> "Found succeeded daemon pod " + key + " on node " + node + ", will try to delete it");
        }
    }

    private static Fields status(Unstructured set, Daemons daemons) {
        return Fields.builder()
                .put("currentNumberScheduled", daemons.total(Fact.SCHEDULED))
                .put("numberMisscheduled", daemons.total(Fact.MISSCHEDULED))
                .put("desiredNumberScheduled", daemons.total(Fact.DESIRED))
                .put("numberReady", daemons.total(Fact.READY))
                .putUnlessZero("observedGeneration", set.meta().generation())
                .putUnlessZero("updatedNumberScheduled", daemons.total(Fact.UPDATED))
                .putUnlessZero("numberAvailable", daemons.total(Fact.AVAILABLE))
                .putUnlessZero("numberUnavailable", daemons.total(Fact.DESIRED) - daemons.total(Fact.AVAILABLE))
                .build();
    }
}

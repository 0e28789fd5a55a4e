package io.towtank.plugins.controllers.statefulset;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.View;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.ControllerHistory;
import io.towtank.plugins.controllers.workload.Revision;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.SyncOptions;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives each ordinal of a StatefulSet its pod and its claims, and rolls updates out from the top. */
public final class StatefulSetController implements ControlLoop.Controller<Pod, Ordinals> {
    private final ActorContext context;
    private final ControlLoop<Pod, Ordinals> loop;
    private final VolumeClaims claims;
    private @Nullable ControllerHistory history;

    private StatefulSetController(ActorContext context, SyncOptions options) {
        this.context = context;
        this.loop = new ControlLoop<>(context, options, Kind.STATEFUL_SET, Kind.POD, this);
        this.claims = new VolumeClaims(context, loop::wake);
    }

    public static Actor actor(SyncOptions options) {
        return context -> new StatefulSetController(context, options).loop.start();
    }

    @Override
    public Ordinals newDependents() {
        return new Ordinals();
    }

    @Override
    public void watching(View<Pod> view) {
        history = new ControllerHistory(context, loop);
    }

    @Override
    public void sync(Sync sync, Ordinals pods) {
        Unstructured set = sync.owner();
        List<Revision> all = Objects.requireNonNull(history).of(set);
        Revision update = history.latest(sync, pods, all);
        if (update == null) {
            return;
        }

        Revision current = named(all, set.status().string("currentRevision", ""), update);
        new StatefulSetSync(sync, pods, claims, current, update).run();
        ControllerHistory.cut(
                sync,
                all,
                revision -> revision.equals(update) || revision.equals(current) || pods.countOf(revision) > 0);
    }

    private static Revision named(List<Revision> all, String name, Revision otherwise) {
        for (Revision revision : all) {
            if (revision.name().equals(name)) {
                return revision;
            }
        }
        return otherwise;
    }
}

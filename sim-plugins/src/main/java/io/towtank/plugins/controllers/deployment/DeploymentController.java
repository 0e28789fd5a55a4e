package io.towtank.plugins.controllers.deployment;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.Reply;
import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.PodControl;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.SyncOptions;
import org.jspecify.annotations.Nullable;

/** Rolls a Deployment's template out by making ReplicaSets and resizing them. */
public final class DeploymentController implements ControlLoop.Controller<Unstructured, DeploymentSets> {
    private final ActorContext context;
    private final ControlLoop<Unstructured, DeploymentSets> loop;

    /** Only a Recreate rollout has pods watched. */
    private @Nullable PodsBySet pods;

    /** The pods of each ReplicaSet, by its UID. */
    private record PodsBySet(View.Index<String, Pod> all, View.Index<String, Pod> unfinished) {}

    private DeploymentController(ActorContext context, SyncOptions options) {
        this.context = context;
        this.loop = new ControlLoop<>(context, options, Kind.DEPLOYMENT, Kind.REPLICA_SET, this);
    }

    public static Actor actor(SyncOptions options) {
        return context -> new DeploymentController(context, options).loop.start();
    }

    @Override
    public DeploymentSets newDependents() {
        return new DeploymentSets();
    }

    @Override
    public void sync(Sync sync, DeploymentSets dependents) {
        ReplicaSets sets = new ReplicaSets(sync, dependents);
        Progress progress = new Progress(sync, sets);
        ScaledReplicaSet current = sets.current;
        if (sync.owner().isTerminating()) {
            sync.writeStatus(progress.status());
            return;
        }
        progress.notePause();
        if (current != null) {
            sets.refresh(current);
        }
        if (sets.spec.paused() || Scaling.isDue(sets)) {
            Scaling.apply(sets, sync.owner().status().integer("replicas", 0));
            if (sets.spec.paused()) {
                sets.cutHistory();
            }
        } else if (!sets.spec.rolling() && stopOldPods(sets)) {
            progress.noteRollout();
        } else if (current == null) {
            sets.create().then(reply -> created(sync, sets, progress, reply));
            return;
        } else {
            advance(sets, current, progress);
        }
        write(sync, progress.status(), current == null ? null : sets.revision());
    }

    private static void advance(ReplicaSets sets, ScaledReplicaSet current, Progress progress) {
        if (sets.spec.rolling()) {
            RollingUpdate.step(sets, current);
        } else if (current.size != sets.spec.replicas()) {
            sets.scale(current, sets.spec.replicas());
        }
        if (progress.isComplete()) {
            sets.cutHistory();
        }
        progress.noteRollout();
    }

    private static void created(Sync sync, ReplicaSets sets, Progress progress, Reply<Unstructured> reply) {
        if (!reply.isOk()) {
            if (PodControl.isNamespaceGoing(reply.refusal())) {
                return;
            }
            sync.warning(
                    "ReplicaSetCreateError",
                    () -> "Failed to create new replica set: " + reply.refusal().getMessage());
        }
        progress.noteCreation(reply);
        write(sync, progress.status(), reply.isOk() ? sets.revision() : null);
    }

    private static void write(Sync sync, Fields status, @Nullable String revision) {
        if (revision == null
                || revision.equals(sync.owner().meta().annotations().get(ScaledReplicaSet.REVISION))) {
            sync.writeStatus(status);
        } else {
            sync.patchOwner(deployment -> deployment
                    .withMeta(deployment.meta().withAnnotation(ScaledReplicaSet.REVISION, revision))
                    .withStatus(status));
        }
    }

    /** Scales the old sets to nothing, and tells whether any of their pods is left, terminating ones included. */
    private boolean stopOldPods(ReplicaSets sets) {
        boolean left = false;
        for (ScaledReplicaSet member : sets.old) {
            left |= member.size > 0
                    || member.replicas > 0
                    || pods().unfinished().count(member.set.uid()) > 0;
            if (member.size > 0) {
                sets.scale(member, 0);
            }
        }
        return left;
    }

    private PodsBySet pods() {
        if (pods == null) {
            View<Pod> view = context.view(Kind.POD);
            PodsBySet indexes = new PodsBySet(
                    view.index(DeploymentController::setOf), view.index(pod -> pod.isFinished() ? null : setOf(pod)));
            pods = indexes;
            view.onChange((before, after) -> {
                if (before != null && after == null) {
                    podWent(before, indexes.all());
                }
            });
        }
        return pods;
    }

    /**
     * As upstream, only the Deployment's very last pod wakes it. If a new or a finished pod stays, the rollout waits for
     * another cause of a sync, such as its progress deadline.
     */
    private void podWent(Pod pod, View.Index<String, Pod> bySet) {
        Unstructured set = controllerOf(pod, Kind.REPLICA_SET);
        Unstructured deployment = set == null ? null : controllerOf(set, Kind.DEPLOYMENT);
        if (deployment != null
                && "Recreate".equals(deployment.spec().object("strategy").get("type"))
                && loop.dependentsOf(deployment).members().stream().allMatch(each -> bySet.count(each.uid()) == 0)) {
            loop.wake(deployment.key());
        }
    }

    private @Nullable Unstructured controllerOf(ApiObject object, Kind<Unstructured> kind) {
        Owner owner = object.meta().controller();
        return owner == null || !owner.is(kind)
                ? null
                : context.view(kind).get(kind.key(object.namespace(), owner.name()));
    }

    private static @Nullable String setOf(Pod pod) {
        Owner owner = pod.meta().controller();
        return owner == null || !owner.is(Kind.REPLICA_SET) ? null : owner.uid();
    }
}

package io.towtank.plugins.controllers.replicaset;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.View;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Conditions;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.ControlLoop;
import io.towtank.plugins.controllers.workload.PodControl;
import io.towtank.plugins.controllers.workload.PodTemplate;
import io.towtank.plugins.controllers.workload.Sync;
import io.towtank.plugins.controllers.workload.SyncOptions;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the number of a ReplicaSet's active pods at its {@code replicas}; or that of a ReplicationController's. */
public final class ReplicaSetController implements ControlLoop.Controller<Pod, ReplicaSetPods> {
    private static final int MOST_IN_ONE_SYNC = 500;
    private static final String FAILURE = "ReplicaFailure";

    private final ActorContext context;
    private final Kind<Unstructured> kind;
    private final ControlLoop<Pod, ReplicaSetPods> loop;
    private View.@Nullable Index<String, Unstructured> byController;

    private ReplicaSetController(ActorContext context, SyncOptions options, Kind<Unstructured> kind) {
        this.context = context;
        this.kind = kind;
        this.loop = new ControlLoop<>(context, options, kind, Kind.POD, this);
    }

    public static Actor actor(SyncOptions options, Kind<Unstructured> kind) {
        return context -> new ReplicaSetController(context, options, kind).loop.start();
    }

    @Override
    public ReplicaSetPods newDependents() {
        return new ReplicaSetPods();
    }

    @Override
    public void sync(Sync sync, ReplicaSetPods pods) {
        Unstructured set = sync.owner();
        PodTemplate template = PodTemplate.of(set);
        Fields status = Fields.builder()
                .put("replicas", pods.active())
                .putUnlessZero("fullyLabeledReplicas", pods.fullyLabeled(template.labels()))
                .putUnlessZero("readyReplicas", pods.readiness.ready())
                .putUnlessZero("availableReplicas", pods.readiness.available(sync))
                .putUnlessZero("observedGeneration", set.meta().generation())
                .build();
        int lacking = set.isTerminating() ? 0 : set.replicas() - pods.active();
        pods.refused = false;
        if (lacking == 0) {
            sync.writeStatus(status);
            return;
        }
        sync.attributeToLastTrigger();
        int count = Math.min(Math.abs(lacking), MOST_IN_ONE_SYNC);
        if (lacking > 0) {
            Pod pod = pods.nextPod(set, template);
            PodControl.create(
                    sync, count, index -> pod, (made, refusal) -> finish(sync, pods, status, "FailedCreate", refusal));
        } else {
            PodControl.delete(
                    sync,
                    victims(set, pods, count),
                    (gone, refusal) -> finish(sync, pods, status, "FailedDelete", refusal));
        }
    }

    private static void finish(
            Sync sync, ReplicaSetPods pods, Fields status, String reason, @Nullable ApiException refusal) {
        if (refusal == null || PodControl.isNamespaceGoing(refusal)) {
            sync.writeStatus(status);
            return;
        }
        pods.refused = true;
        // The first message stays: each names another pod, and a new one would bring on the next sync at once.
        Conditions conditions = sync.owner().conditions();
        if (conditions.get(FAILURE) == null) {
            conditions = conditions.with(Condition.of(FAILURE, true, reason, refusal.getMessage(), sync.now()));
        }
        sync.writeStatus(conditions.into(status));
    }

    private List<Pod> victims(Unstructured set, ReplicaSetPods pods, int count) {
        List<ReplicaSetPods> related = related(set);
        if (pods.ranking != null && !pods.ranking.isAmong(related)) {
            pods.ranking.close();
        }
        if (pods.ranking == null) {
            pods.ranking = new DeletionRanking(pods, related);
        }
        return pods.ranking.first(count, context.now());
    }

    private List<ReplicaSetPods> related(Unstructured set) {
        List<ReplicaSetPods> related = new ArrayList<>();
        String controller = controllerOf(set);
        if (controller != null) {
            if (byController == null) {
                byController = context.view(kind).index(ReplicaSetController::controllerOf);
            }
            byController.get(controller).forEach(sibling -> related.add(loop.dependentsOf(sibling)));
        }
        return related;
    }

    private static @Nullable String controllerOf(Unstructured set) {
        Owner controller = set.meta().controller();
        return controller == null ? null : controller.uid();
    }
}

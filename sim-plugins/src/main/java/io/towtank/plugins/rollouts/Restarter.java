package io.towtank.plugins.rollouts;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.View;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.plugins.controllers.workload.Readiness;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Evicts the pods that are older than a Rollout's {@code restartAt}, as many at a time as may be unavailable. */
final class Restarter {
    private static final long RECHECK = 30 * Times.SECOND;

    private final ActorContext context;

    /** Pods are watched from the first restart. */
    private View.@Nullable Index<String, Pod> podsBySet;

    /** How many pods are older than the restart, and how many of them were just evicted. */
    private record Round(int old, int evicted) {}

    Restarter(ActorContext context) {
        this.context = context;
    }

    /** Evicts what is due, and then goes on with the sync. It ends the sync instead if it has evicted a pod. */
    void before(RolloutSync rollout, Runnable rest) {
        long restartAt = rollout.spec.fields().time("restartAt");
        if (restartAt == Times.NEVER
                || restartAt == rollout.before.time("restartedAt")
                || !rollout.hasCome(restartAt)) {
            rest.run();
            return;
        }
        List<Pod> known = podsOf(rollout.sets);
        rollout.sync
                .api()
                .call(server -> evict(server, rollout, known, restartAt))
                .onSuccess(round -> {
                    if (round.old() == 0) {
                        rollout.status = rollout.status.with(
                                "restartedAt", rollout.spec.fields().get("restartAt"));
                    } else {
                        rollout.sync.againAt(context.now() + RECHECK, Urgency.RETRY);
                    }
                    if (round.evicted() == 0) {
                        rest.run();
                    }
                });
    }

    /** The stable set's pods come first, then the current one's. */
    private List<Pod> podsOf(RolloutSets sets) {
        if (podsBySet == null) {
            podsBySet = context.view(Kind.POD).index(pod -> {
                Owner owner = pod.meta().controller();
                return owner == null ? null : owner.uid();
            });
        }
        List<RevisionSet> ordered = new ArrayList<>(sets.all);
        ordered.sort(Comparator.comparingInt(
                member -> member.equals(sets.stable) ? 0 : member.equals(sets.current) ? 1 : 2));
        List<Pod> pods = new ArrayList<>();
        for (RevisionSet member : ordered) {
            pods.addAll(podsBySet.get(member.set.uid()));
        }
        return pods;
    }

    /** As upstream, it reads the pods from the API server: a late view would show those that it has just evicted. */
    private Round evict(ApiServer server, RolloutSync rollout, List<Pod> known, long restartAt) {
        List<Pod> pods = known.stream()
                .map(pod -> server.get(pod.key()))
                .filter(Objects::nonNull)
                .toList();
        long minReady = Readiness.minReady(rollout.sync.owner());
        long available = pods.stream()
                .filter(pod -> !pod.isTerminating() && Readiness.availableAt(pod, minReady) <= context.now())
                .count();
        long allowed = available
                - Math.max(rollout.spec.replicas(), rollout.sets.total(member -> member.size))
                + Math.max(1, rollout.spec.maxUnavailable());
        int evicted = 0;
        int old = 0;
        for (Pod pod : pods) {
            if (pod.meta().creationTime() < restartAt) {
                old++;
                evicted += evicted < allowed && !pod.isTerminating() && tryToEvict(server, pod) ? 1 : 0;
            }
        }
        return new Round(old, evicted);
    }

    private static boolean tryToEvict(ApiServer server, Pod pod) {
        try {
            server.evict(pod.key(), Deletion.DEFAULT);
            return true;
        } catch (ApiException refusedByBudget) {
            return false;
        }
    }
}

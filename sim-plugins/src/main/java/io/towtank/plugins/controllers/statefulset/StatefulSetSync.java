package io.towtank.plugins.controllers.statefulset;

import io.towtank.core.actor.Release;
import io.towtank.core.api.Call;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.IntOrPercent;
import io.towtank.plugins.controllers.workload.Calls;
import io.towtank.plugins.controllers.workload.Revision;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** One sync of a StatefulSet: it creates missing pods, deletes condemned ones, and then replaces outdated ones. */
final class StatefulSetSync {
    private static final int MOST_IN_ONE_SYNC = 500;

    private final Sync sync;
    private final Unstructured set;
    private final Ordinals pods;
    private final VolumeClaims claims;
    private final Revision current;
    private final Revision update;
    private final Fields strategy;

    /** The pods that this sync deletes, once its calls for the wanted pods have succeeded. */
    private final List<Pod> plannedDeletions = new ArrayList<>(0);

    StatefulSetSync(Sync sync, Ordinals pods, VolumeClaims claims, Revision current, Revision update) {
        this.sync = sync;
        this.set = sync.owner();
        this.pods = pods;
        this.claims = claims;
        this.current = current;
        this.update = update;
        this.strategy = set.spec().object("updateStrategy");
    }

    void run() {
        List<Pod> pending = new ArrayList<>();
        for (int ordinal : pods.evaluate(set, sync.now())) {
            Pod pod = pods.pod(ordinal);
            claims.setOwners(sync, pod, pods.isWanted(ordinal));
            if (pod.phase() == Phase.PENDING && !pod.isTerminating() && pods.isWanted(ordinal)) {
                pending.add(pod);
            }
        }
        if (!set.isTerminating()) {
            if (!pending.isEmpty()) {
                claims.create(sync, pending, (made, refusal) -> {});
            }
            sync.attributeToLastTrigger();
            if ("Parallel".equals(set.spec().get("podManagementPolicy"))) {
                inParallel();
            } else {
                inOrder();
                deletePlanned();
            }
        }
        writeStatus();
    }

    private void inOrder() {
        Integer unavailable = pods.unavailableFrom(pods.start());
        Integer condemned = pods.highestCondemned();
        if (!pods.missing.isEmpty() && (unavailable == null || pods.missing.first() < unavailable)) {
            processReplicas(1, Set.of(), () -> {});
        } else if (unavailable != null) {
            if (pods.finished.contains(unavailable)) {
                planDeletion(unavailable);
            }
        } else if (condemned == null) {
            replaceOutdated();
        } else if (!pods.pod(condemned).isTerminating()
                && (!pods.unavailable.contains(condemned) || condemned.equals(pods.unavailable.first()))) {
            planDeletion(condemned);
        }
    }

    /** As upstream, a pod that cannot be created, as for a quota, holds up both scaling down and the update. */
    private void inParallel() {
        pods.condemned().forEach(this::planDeletion);
        replaceOutdated();
        if (pods.missing.isEmpty() && pods.finished.isEmpty()) {
            deletePlanned();
        } else {
            processReplicas(MOST_IN_ONE_SYNC, pods.wanted(pods.finished), this::deletePlanned);
        }
    }

    private void replaceOutdated() {
        if (!sync.context().service(Release.class).has(Release.Feature.MAX_UNAVAILABLE_STATEFUL_SET)) {
            replaceHighest();
        } else if (isRolling() && pods.highestOutdated(update) >= 0) {
            replaceWithinBudget();
        }
    }

    /** An outdated pod that is unavailable already goes at no cost. In order, this is reached only with none. */
    private void replaceWithinBudget() {
        Fields rolling = strategy.object("rollingUpdate");
        int lowest = pods.start() + Math.min(rolling.integer("partition", 0), set.replicas());
        Set<Integer> unavailable = pods.wanted(pods.unavailable);
        int budget = Math.max(1, IntOrPercent.of(rolling, "maxUnavailable", 1).roundedDown(set.replicas()))
                - unavailable.size()
                - pods.missing.size();
        for (int ordinal : pods.wanted(pods.unavailable).descendingSet()) {
            if (ordinal >= lowest && pods.isOutdated(ordinal, update) && !pods.finished.contains(ordinal)) {
                planDeletion(ordinal);
            }
        }
        for (int ordinal = pods.highestOutdated(update);
                ordinal >= lowest && budget > 0;
                ordinal = pods.outdatedBelow(ordinal, update)) {
            if (!unavailable.contains(ordinal)) {
                planDeletion(ordinal);
                budget--;
            }
        }
    }

    /** Pods above the highest outdated one must be available; the state of that one itself does not matter. */
    private void replaceHighest() {
        int ordinal = pods.highestOutdated(update);
        int partition = strategy.object("rollingUpdate").integer("partition", 0);
        if (isRolling()
                && ordinal - pods.start() >= partition
                && !pods.finished.contains(ordinal)
                && pods.missing.higher(ordinal) == null
                && pods.unavailableFrom(ordinal + 1) == null) {
            planDeletion(ordinal);
        }
    }

    /** Creates at most so many missing pods and deletes the finished ones, in one slow start. */
    private void processReplicas(int most, Set<Integer> finished, Runnable onSuccess) {
        List<Pod> made = new ArrayList<>();
        Map<Integer, Supplier<Call<?>>> calls = new TreeMap<>();
        for (int ordinal : finished) {
            Pod pod = pods.pod(ordinal);
            calls.put(ordinal - pods.start(), () -> StatefulPods.delete(sync, pod));
        }
        for (Iterator<Integer> missing = pods.missing.iterator(); missing.hasNext() && made.size() < most; ) {
            int ordinal = missing.next();
            Pod pod = StatefulPods.podOf(set, ordinal - pods.start() < keptBack() ? current : update, ordinal);
            if (!claims.mustWait(set, pod)) {
                made.add(pod);
                calls.put(ordinal - pods.start(), () -> StatefulPods.create(sync, pod));
            } else if (most == 1) {
                break;
            }
        }
        List<Integer> positions = List.copyOf(calls.keySet());
        List<Supplier<Call<?>>> ordered = List.copyOf(calls.values());
        long cause = sync.context().cause();
        claims.create(sync, made, (claimsMade, refusal) -> {
            if (refusal == null) {
                sync.context().setCause(cause);
                Calls.slowStart(
                        sync.context(),
                        ordered.size(),
                        positions::get,
                        i -> ordered.get(i).get(),
                        (succeeded, failure) -> {
                            if (failure == null) {
                                onSuccess.run();
                            }
                        });
            }
        });
    }

    /** How many of the lowest ordinals come back with the current revision rather than the update. */
    private int keptBack() {
        return strategy.has("rollingUpdate")
                ? strategy.object("rollingUpdate").integer("partition", 0)
                : isRolling() ? set.status().integer("currentReplicas", 0) : 0;
    }

    private void planDeletion(int ordinal) {
        plannedDeletions.add(pods.pod(ordinal));
    }

    private void deletePlanned() {
        plannedDeletions.forEach(pod -> StatefulPods.delete(sync, pod));
    }

    private boolean isRolling() {
        return !"OnDelete".equals(strategy.get("type"));
    }

    private void writeStatus() {
        int replicas = set.replicas();
        int updated = pods.countOf(update);
        boolean complete = updated == replicas
                && pods.readiness.ready() == replicas
                && pods.members().size() == replicas;
        Revision settled = isRolling() && complete ? update : current;
        sync.writeStatus(Fields.builder()
                .putUnlessZero("observedGeneration", set.meta().generation())
                .put("replicas", pods.members().size())
                .putUnlessZero("readyReplicas", pods.readiness.ready())
                .putUnlessZero("currentReplicas", pods.countOf(settled))
                .putUnlessZero("updatedReplicas", updated)
                .put("currentRevision", settled.name())
                .put("updateRevision", update.name())
                .put("collisionCount", set.status().number("collisionCount", 0))
                .put("availableReplicas", pods.readiness.available(sync))
                .build());
    }
}

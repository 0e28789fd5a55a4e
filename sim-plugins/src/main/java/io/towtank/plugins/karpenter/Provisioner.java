package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.api.Call;
import io.towtank.core.gaps.AddOns;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Quantity;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Collects the pods that need a node into batches, and creates the NodeClaims of each. The real one plans again every
 * 10 s while a pod waits; this one skips the batches that would only repeat the last.
 */
final class Provisioner implements Cluster.Listener {
    private static final long REPEAT = 10 * Times.SECOND;
    private static final long PHASE_STEP = 100 * Times.MILLISECOND;
    /** How often an unchanged batch is planned again because chance had a part in its errors. */
    private static final int MOST_RETRIES = 30;

    private final Cluster cluster;
    private final ActorContext context;
    private final Alarm repeat;
    /** The moment within each period at which a pending pod or a disrupted node triggers a batch. */
    private final Map<Key<?>, Long> phases = new HashMap<>();

    private final NavigableMap<Long, Integer> triggersByPhase = new TreeMap<>();
    private final Set<Object> inBatch = new HashSet<>();
    private final Alarm batchEnd;
    private long batchOpened;
    private long lastTrigger;
    private long plannedVersion = -1;
    private long plannedAt;
    private int retries;
    /** The nodes that each skipped batch would have nominated again. */
    private final Set<StateNode> standing = new LinkedHashSet<>();

    Provisioner(Cluster cluster) {
        this.cluster = cluster;
        context = cluster.context;
        repeat = new Alarm(context, this::repeatTriggers);
        batchEnd = new Alarm(context, this::endBatch);
    }

    @Override
    public void changed() {
        if (!standing.isEmpty()) {
            long lastBatch = context.now() - (context.now() - plannedAt) % REPEAT;
            standing.forEach(node -> nominate(node, lastBatch));
            standing.clear();
        }
        if (!repeat.isPending()) {
            awaitTrigger();
        }
    }

    @Override
    public void podChanged(@Nullable Pod before, @Nullable Pod after) {
        follow(
                Objects.requireNonNull(after != null ? after : before).key(),
                after != null && Pods.isProvisionable(after));
    }

    @Override
    public void nodeChanged(StateNode state) {
        Node node = state.node();
        follow(Kind.NODE.key(state.name), node != null && node.hasTaint(KarpenterApi.DISRUPTED));
    }

    private void follow(Key<?> key, boolean triggers) {
        Long phase = phases.get(key);
        if (!triggers) {
            if (phase != null) {
                phases.remove(key);
                Counts.add(triggersByPhase, phase, -1);
            }
            return;
        }
        if (phase == null) {
            phase = context.now() % REPEAT / PHASE_STEP * PHASE_STEP;
            phases.put(key, phase);
            Counts.add(triggersByPhase, phase, 1);
        }
        trigger(key);
        inBatch.add(phase);
    }

    private void awaitTrigger() {
        if (!triggersByPhase.isEmpty() && plannedVersion != cluster.version()) {
            long now = context.now();
            Long next = triggersByPhase.higherKey(now % REPEAT);
            repeat.ringBy(now - now % REPEAT + (next != null ? next : REPEAT + triggersByPhase.firstKey()));
        }
    }

    private void repeatTriggers() {
        long phase = context.now() % REPEAT;
        if (triggersByPhase.containsKey(phase) && plannedVersion != cluster.version()) {
            trigger(phase);
        }
        awaitTrigger();
    }

    private void trigger(Object element) {
        batchOpened = inBatch.isEmpty() ? context.now() : batchOpened;
        if (inBatch.add(element)) {
            lastTrigger = context.now();
            batchEnd.ringBy(deadline());
        }
    }

    private long deadline() {
        return Math.min(lastTrigger + cluster.options.batchIdle, batchOpened + cluster.options.batchMax);
    }

    private void endBatch() {
        if (context.now() < deadline()) {
            batchEnd.ringBy(deadline());
            return;
        }
        inBatch.clear();
        if (cluster.isSynced() && plannedVersion != cluster.version()) {
            plan();
        }
        awaitTrigger();
    }

    private void plan() {
        Snapshot snapshot = cluster.snapshot();
        snapshot.ignored.forEach(cluster.events::failedScheduling);
        Plan plan = SchedulingSimulation.run(snapshot, List.of(), Double.POSITIVE_INFINITY, context.random());
        for (NodePool pool : snapshot.poolsWithoutTypes) {
            cluster.events.warning(
                    pool.object.key(),
                    "NoCompatibleInstanceTypes",
                    () -> "NodePool requirements filtered out all compatible available instance types");
        }
        record(plan);
        plan.errors().keySet().stream().map(snapshot::dataOf).distinct().forEach(this::reviewLabels);
        for (ClaimOrder order : plan.claims()) {
            context.because(
                    order.pods().get(0).meta().version(),
                    () -> create(order)
                            .onSuccess(claim -> order.pods()
                                    .forEach(pod -> cluster.events.nominated(pod, "nodeclaim/" + claim.name()))));
        }
        retries = plan.mayDiffer() && retries < MOST_RETRIES ? retries + 1 : 0;
        plannedAt = context.now();
        if (plan.claims().isEmpty() && retries == 0) {
            plannedVersion = cluster.version();
            standing.addAll(plan.onNodes().keySet());
            repeat.cancel();
        }
    }

    private void reviewLabels(PodData pod) {
        for (String label : pod.strictRequirements.keys()) {
            if (cluster.pools.isUnknownToCatalogue(label)) {
                context.report(AddOns.KARPENTER.about(
                        pod.key(), "it selects on " + label + ", which the instance types here lack"));
            }
        }
    }

    /** Tells the pods what became of them, and spares the nodes that they were planned onto. */
    void record(Plan plan) {
        if (!cluster.templates().isEmpty()) {
            plan.errors().forEach(cluster.events::failedScheduling);
        }
        plan.onNodes().forEach((node, pods) -> {
            nominate(node, context.now());
            String target = node.describe();
            pods.forEach(pod -> cluster.events.nominated(pod, target));
        });
    }

    private void nominate(StateNode node, long at) {
        node.nominatedUntil = Math.max(node.nominatedUntil, at + cluster.options.nominationWindow());
    }

    /** When the node stops being spared for a pod; {@link Times#FOREVER} if every batch nominates it anew. */
    long nominatedUntil(StateNode node) {
        return standing.contains(node) ? Times.FOREVER : node.nominatedUntil;
    }

    Call<Unstructured> create(ClaimOrder order) {
        Key<Pod> first = order.pods().get(0).key();
        int others = order.pods().size() - 1;
        Resources requests = order.requests();
        int types = order.choices().size();
        String cheapest = order.choices().get(0).type().name();
        context.note(
                order.template().pool.object.key(),
                () -> "needs a new node for the pod " + first + (others == 0 ? "" : " and " + others + " more")
                        + ", with cpu " + Quantity.of(Resources.CPU, requests.cpu()) + " and memory "
                        + Quantity.of(Resources.MEMORY, requests.memory()) + " in all; "
                        + (types == 1
                                ? "only " + cheapest + " fits"
                                : cheapest + " is the cheapest of " + types + " instance types that fit"));
        return cluster.create(order);
    }
}

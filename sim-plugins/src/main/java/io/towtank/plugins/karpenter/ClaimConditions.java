package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Marks each NodeClaim as drifted or consolidatable, stamps its last pod event, and deletes it when it expires. */
final class ClaimConditions implements Cluster.Listener {
    static final String POOL_DRIFTED = "NodePoolDrifted";

    private static final String REQUIREMENTS_DRIFTED = "RequirementsDrifted";
    private static final long STAMP_PERIOD = 10 * Times.SECOND;

    private final Cluster cluster;
    private final ActorContext context;
    private final WorkQueue<String> queue;
    /** The timers of expiry, which never keep the cluster from settling. */
    private final WorkQueue<String> expiries;

    private final Map<String, Long> stamps = new HashMap<>();
    private long nextExpiry;

    ClaimConditions(Cluster cluster) {
        this.cluster = cluster;
        context = cluster.context;
        queue = new WorkQueue<>(context, context.api(), this::sync);
        expiries = new WorkQueue<>(context, context.api(), this::expire);
    }

    @Override
    public void nodeChanged(StateNode state) {
        NodeClaim claim = state.claim();
        if (claim != null && !claim.object().isTerminating()) {
            queue.add(state.name);
            expiries.addAt(state.name, claim.expiry(), Urgency.IDLE);
        } else {
            stamps.remove(state.name);
            queue.cancelLater(state.name);
            expiries.cancelLater(state.name);
        }
    }

    @Override
    public void podChanged(@Nullable Pod before, @Nullable Pod after) {
        if (before == null
                || after == null
                || (before.isBound() == after.isBound() && before.isActive() == after.isActive())) {
            return;
        }
        StateNode state = Pods.isDaemon(after) ? null : cluster.node(after.nodeName());
        NodeClaim claim = state == null ? null : state.claim();
        if (state == null || claim == null || state.isDeleting()) {
            return;
        }
        if (!after.isActive() && !claim.is(NodeClaim.DRIFTED)) {
            state.cause = context.cause();
        }
        long now = Times.truncate(context.now());
        if (Math.max(claim.lastPodEvent(), stamps.getOrDefault(state.name, Times.NEVER)) <= now - STAMP_PERIOD) {
            stamps.put(state.name, now);
            context.api()
                    .patch(
                            claim.object(),
                            current ->
                                    current.withStatus(current.status().with("lastPodEventTime", Times.format(now))));
        }
    }

    private void sync(String name, ApiClient api) {
        StateNode state = cluster.node(name);
        NodeClaim claim = state == null ? null : state.claim();
        NodePool pool = claim == null ? null : cluster.pools.get(claim.poolName());
        if (state == null || claim == null || pool == null || claim.object().isTerminating()) {
            return;
        }
        long now = context.now();
        long from = consolidatableFrom(claim, pool);
        queue.cancelLater(name);
        if (from > now) {
            queue.addAt(name, from);
        }
        if (claim.is(NodeClaim.CONSOLIDATABLE) != from <= now) {
            set(claim, NodeClaim.CONSOLIDATABLE, from <= now ? NodeClaim.CONSOLIDATABLE : "", api);
        }
        String drift = drift(claim, pool);
        if (!drift.equals(claim.reason(NodeClaim.DRIFTED))) {
            if (!drift.isEmpty()) {
                context.note(
                        claim.object().key(),
                        () -> drift.equals(POOL_DRIFTED)
                                ? "has drifted: the template or the node class of its NodePool has changed"
                                : "has drifted: it no longer meets the requirements of its NodePool");
                state.cause = context.cause();
            }
            set(claim, NodeClaim.DRIFTED, drift, api);
        }
    }

    /** An empty reason removes the condition. */
    private void set(NodeClaim claim, String type, String reason, ApiClient api) {
        long now = context.now();
        api.patch(
                claim.object(),
                current -> reason.isEmpty()
                        ? NodeClaim.without(current, type)
                        : NodeClaim.with(current, type, reason, now));
    }

    private static long consolidatableFrom(NodeClaim claim, NodePool pool) {
        if (!claim.is(NodeClaim.INITIALIZED)) {
            return Times.FOREVER;
        }
        long last = claim.lastPodEvent();
        return KarpenterApi.after(
                last != Times.NEVER ? last : claim.since(NodeClaim.INITIALIZED), pool.consolidateAfter);
    }

    /** The reason of its drift, or an empty text. One that the provider gave in a dump stands. */
    private String drift(NodeClaim claim, NodePool pool) {
        String given = claim.reason(NodeClaim.DRIFTED);
        Object hash = claim.object().meta().annotations().get(KarpenterApi.HASH);
        if (!claim.is(NodeClaim.LAUNCHED)
                || !List.of("", POOL_DRIFTED, REQUIREMENTS_DRIFTED).contains(given)) {
            return given;
        }
        if (hash != null && !hash.equals(pool.hash)) {
            return POOL_DRIFTED;
        }
        return pool.template.requirements().matches(claim.object().labels()) ? "" : REQUIREMENTS_DRIFTED;
    }

    /** Claims expire one a second, past all budgets and blockers. */
    private void expire(String name, ApiClient api) {
        StateNode state = cluster.node(name);
        NodeClaim claim = state == null ? null : state.claim();
        if (claim == null || claim.object().isTerminating()) {
            return;
        }
        if (claim.expiry() > context.now()) {
            expiries.addAt(name, claim.expiry(), Urgency.IDLE);
            return;
        }
        long turn = Math.max(nextExpiry, context.now());
        nextExpiry = turn + Times.SECOND;
        context.setCause(0);
        context.at(turn, () -> {
            String lifetime = Durations.format(claim.spec().expireAfter());
            context.note(claim.object().key(), () -> "has expired after " + lifetime + ", which no budget holds back");
            context.api().delete(claim.object());
        });
    }
}

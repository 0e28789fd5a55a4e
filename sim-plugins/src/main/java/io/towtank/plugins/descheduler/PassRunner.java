package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.model.Node;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Runs one pass. The real descheduler blocks on each eviction. Here a strategy queues its evictions and steps, and the
 * runner executes them depth first, waiting for the reply to each eviction.
 */
final class PassRunner {
    /** Upstream skips a pass when there are fewer Ready nodes. */
    static final int MIN_NODES = 2;

    private final ActorContext context;
    private final Policy policy;
    private final ClusterCache cluster;
    private final PodEvictor evictor;
    private final Runnable done;
    private final Deque<Runnable> strategies = new ArrayDeque<>();
    private final Deque<Runnable> steps = new ArrayDeque<>();
    private final List<Runnable> queuedByLastStep = new ArrayList<>();
    private String strategy = "";
    private boolean awaitingReply;

    PassRunner(ActorContext context, Policy policy, ClusterCache cluster, PodEvictor evictor, Runnable done) {
        this.context = context;
        this.policy = policy;
        this.cluster = cluster;
        this.evictor = evictor;
        this.done = done;
    }

    void start() {
        cluster.beginPass();
        List<Node> nodes = cluster.readyNodes(policy.nodeSelector());
        if (nodes.size() >= MIN_NODES) {
            context.random().shuffle(nodes);
            List<Runnable> balancing = new ArrayList<>();
            for (Policy.Profile profile : policy.profiles()) {
                Pass pass = new ProfilePass(context, profile, cluster, this, List.copyOf(nodes));
                profile.deschedule()
                        .forEach(each -> strategies.add(withStrategyName(each, () -> each.deschedule(pass))));
                profile.balance().forEach(each -> balancing.add(withStrategyName(each, () -> each.balance(pass))));
            }
            strategies.addAll(balancing);
        }
        runUntilBlocked();
    }

    private Runnable withStrategyName(ConfiguredPlugin<?> configured, Runnable run) {
        return () -> {
            strategy = configured.plugin().name();
            run.run();
        };
    }

    String currentStrategy() {
        return strategy;
    }

    void queue(PendingEviction request) {
        queuedByLastStep.add(() -> {
            PodEvictor.Result result = evictor.evict(request, this::runUntilBlocked);
            awaitingReply = result == PodEvictor.Result.SENT;
            if (result == PodEvictor.Result.STOP) {
                steps.clear();
            }
        });
    }

    void queue(Runnable step) {
        queuedByLastStep.add(step);
    }

    private void runUntilBlocked() {
        awaitingReply = false;
        while (!awaitingReply) {
            while (!queuedByLastStep.isEmpty()) {
                steps.push(queuedByLastStep.remove(queuedByLastStep.size() - 1));
            }
            if (!steps.isEmpty()) {
                steps.pop().run();
            } else if (!strategies.isEmpty()) {
                strategies.remove().run();
            } else {
                cluster.endPass();
                done.run();
                return;
            }
        }
    }
}

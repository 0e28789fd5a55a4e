package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiServer;
import io.towtank.core.availability.Workloads;
import io.towtank.core.engine.Rng;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.scheduler.Decision;
import io.towtank.core.scheduler.Placements;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Detects eviction loops. A round is one pass's evictions of one workload by one strategy. A round is futile if all its
 * replacements miss the intended nodes, and repeated if it begins with the pods spread over the nodes as in an earlier
 * round. Three futile or four repeated rounds in a row are a loop. The detector changes nothing in the cluster.
 */
final class LoopDetector {
    private static final int ROUNDS_IN_A_LOOP = 3;
    private static final int PLACEMENTS_KEPT = 32;

    private final ApiServer server;
    private final Findings findings;
    private final Map<String, Map<String, History>> byOwner = new LinkedHashMap<>();
    private long passCount;
    private boolean subscribed;

    /** The history of one workload and strategy. The sets and pod counts describe the latest round. */
    private static final class History {
        final Deque<Long> placements = new ArrayDeque<>();
        final Set<String> sourceNodes = new HashSet<>();
        final Set<Predicate<Node>> targets = new LinkedHashSet<>();
        long pass;
        long expiry;
        int evicted;
        int misplaced;
        int futileRounds;
        int repeatedRounds;
        boolean explained;

        @Nullable
        MisplacementCause cause;

        boolean isIntended(Node node) {
            return targets.isEmpty()
                    ? !sourceNodes.contains(node.name())
                    : targets.stream().anyMatch(target -> target.test(node));
        }

        boolean needsExplanation() {
            return futileRounds > 0 && futileRounds < ROUNDS_IN_A_LOOP && !explained;
        }
    }

    LoopDetector(ApiServer server, Findings findings) {
        this.server = server;
        this.findings = findings;
    }

    /** Returns the listener for the evictions of a new pass. */
    Consumer<PendingEviction> beginPass(ActorContext context, ClusterCache cluster, long period) {
        passCount++;
        byOwner.values().removeIf(histories -> {
            histories.values().removeIf(history -> history.expiry < context.now());
            return histories.isEmpty();
        });
        cluster.onBound(this::onPodBound);
        // Budgets and minPodAge can put many passes between two rounds.
        long expiry = context.now() + Math.max(Times.HOUR, ROUNDS_IN_A_LOOP * period);
        return request -> {
            Owner owner = ClusterCache.ownerOf(request.pod);
            if (owner != null && !request.renewsPod) {
                recordEviction(request, owner, context, cluster).expiry = expiry;
            }
        };
    }

    private History recordEviction(PendingEviction request, Owner owner, ActorContext context, ClusterCache cluster) {
        History history = byOwner.computeIfAbsent(owner.uid(), uid -> new LinkedHashMap<>(2))
                .computeIfAbsent(request.strategy, strategy -> new History());
        if (history.pass != passCount) {
            beginRound(history, placementHash(cluster.podsOf(owner)));
            if (history.futileRounds == 1) {
                subscribe(context);
            }
            if (history.futileRounds == ROUNDS_IN_A_LOOP || history.repeatedRounds == ROUNDS_IN_A_LOOP + 1) {
                findings.add(describeLoop(history, request, context.now()), context);
            }
        }
        history.evicted++;
        history.sourceNodes.add(request.pod.nodeName());
        if (request.towards != null) {
            history.targets.add(request.towards);
        }
        return history;
    }

    private void beginRound(History history, long placement) {
        history.futileRounds =
                history.evicted > 0 && history.misplaced >= history.evicted ? history.futileRounds + 1 : 0;
        history.repeatedRounds = history.placements.contains(placement) ? history.repeatedRounds + 1 : 0;
        history.placements.addLast(placement);
        if (history.placements.size() > PLACEMENTS_KEPT) {
            history.placements.removeFirst();
        }
        history.cause = history.futileRounds == 0 ? null : history.cause;
        history.pass = passCount;
        history.evicted = 0;
        history.misplaced = 0;
        history.explained = false;
        history.sourceNodes.clear();
        history.targets.clear();
    }

    /** A hash of how many of the pods each node holds. */
    private static long placementHash(List<Pod> pods) {
        long hash = 0;
        for (Pod pod : pods) {
            hash += pod.isActive() ? Rng.mix(pod.nodeName().hashCode() + 1L) : 0;
        }
        return hash;
    }

    private Collection<History> historiesOf(Pod pod) {
        Owner owner = byOwner.isEmpty() ? null : ClusterCache.ownerOf(pod);
        Map<String, History> histories = owner == null ? null : byOwner.get(owner.uid());
        return histories == null ? List.of() : histories.values();
    }

    private void onPodBound(Pod pod) {
        for (History history : historiesOf(pod)) {
            Node node = server.get(Kind.NODE.key(pod.nodeName()));
            history.misplaced += node == null || history.isIntended(node) ? 0 : 1;
        }
    }

    /** Subscribes to the scheduler's decisions. They are slow to record, so this waits for a futile round. */
    private void subscribe(ActorContext context) {
        if (!subscribed) {
            subscribed = true;
            try {
                context.service(Placements.class).listen(this::needsExplanation, this::onDecision);
            } catch (IllegalStateException replaced) {
                context.finding(
                        "eviction-loop", "an eviction loop cannot name a scheduler plugin: " + replaced.getMessage());
            }
        }
    }

    private boolean needsExplanation(Pod pod) {
        for (History history : historiesOf(pod)) {
            if (history.needsExplanation()) {
                return true;
            }
        }
        return false;
    }

    private void onDecision(Decision decision) {
        Pod pod = server.get(decision.pod());
        String chosen = decision.node();
        if (pod == null || chosen == null) {
            return;
        }
        for (History history : historiesOf(pod)) {
            Predicate<String> intended = name -> {
                Node node = server.get(Kind.NODE.key(name));
                return node != null && history.isIntended(node);
            };
            if (history.needsExplanation() && !intended.test(chosen)) {
                MisplacementCause cause = MisplacementCause.of(decision, chosen, intended);
                history.explained = true;
                history.cause = history.cause == null || cause.plugin().isPresent() ? cause : history.cause;
            }
        }
    }

    private EvictionLoop describeLoop(History history, PendingEviction request, long now) {
        Key<?> workload = Workloads.of(server, request.pod);
        Optional<MisplacementCause> cause =
                Optional.ofNullable(history.futileRounds == ROUNDS_IN_A_LOOP ? history.cause : null);
        String generalReason = history.futileRounds == ROUNDS_IN_A_LOOP
                ? "their replacements do not go where it wants them"
                : "they keep coming back to the same nodes";
        String message = "eviction loop: " + request.strategy + " evicts the pods of "
                + workload.kind().name() + " " + workload + " pass after pass, to no effect: "
                + cause.map(MisplacementCause::explanation).orElse(generalReason);
        return new Findings.Loop(now, workload, request.strategy, cause.flatMap(MisplacementCause::plugin), message);
    }
}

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
 * Recognizes evictions that have no effect. A round is one pass's evictions of one workload by one strategy. There is a
 * loop after three rounds in a row whose replacements all missed the nodes that the strategy meant, or after four that
 * each started from a placement seen before. It stands outside the cluster, and changes nothing in it.
 */
final class LoopDetector {
    private static final int ROUNDS = 3;
    private static final int PLACEMENTS_KEPT = 32;

    private final ApiServer server;
    private final Findings findings;
    private final Map<String, Map<String, Streak>> byOwner = new LinkedHashMap<>();
    private long passes;
    private boolean listens;

    /** The rounds of one workload and strategy so far, and the latest of them in full. */
    private static final class Streak {
        final Deque<Long> placements = new ArrayDeque<>();
        final Set<String> left = new HashSet<>();
        final Set<Predicate<Node>> aims = new LinkedHashSet<>();
        long pass;
        long expiry;
        int evicted;
        int astray;
        int futileRounds;
        int repeatedRounds;
        boolean explained;

        @Nullable
        Blame blame;

        boolean aimsAt(Node node) {
            return aims.isEmpty() ? !left.contains(node.name()) : aims.stream().anyMatch(aim -> aim.test(node));
        }

        boolean needsEvidence() {
            return futileRounds > 0 && futileRounds < ROUNDS && !explained;
        }
    }

    LoopDetector(ApiServer server, Findings findings) {
        this.server = server;
        this.findings = findings;
    }

    /** Gives what hears of the evictions of a new pass. */
    Consumer<Request> pass(ActorContext context, Sight sight, long period) {
        passes++;
        byOwner.values().removeIf(streaks -> {
            streaks.values().removeIf(streak -> streak.expiry < context.now());
            return streaks.isEmpty();
        });
        sight.onBound(this::bound);
        // Budgets and minPodAge can put many passes between two rounds.
        long expiry = context.now() + Math.max(Times.HOUR, ROUNDS * period);
        return request -> {
            Owner owner = Sight.ownerOf(request.pod);
            if (owner != null && !request.renews) {
                evicted(request, owner, context, sight).expiry = expiry;
            }
        };
    }

    private Streak evicted(Request request, Owner owner, ActorContext context, Sight sight) {
        Streak streak = byOwner.computeIfAbsent(owner.uid(), uid -> new LinkedHashMap<>(2))
                .computeIfAbsent(request.strategy, strategy -> new Streak());
        if (streak.pass != passes) {
            beginRound(streak, placement(sight.podsOf(owner)));
            if (streak.futileRounds == 1) {
                listen(context);
            }
            if (streak.futileRounds == ROUNDS || streak.repeatedRounds == ROUNDS + 1) {
                findings.add(loop(streak, request, context.now()), context);
            }
        }
        streak.evicted++;
        streak.left.add(request.pod.nodeName());
        if (request.towards != null) {
            streak.aims.add(request.towards);
        }
        return streak;
    }

    private void beginRound(Streak streak, long placement) {
        streak.futileRounds = streak.evicted > 0 && streak.astray >= streak.evicted ? streak.futileRounds + 1 : 0;
        streak.repeatedRounds = streak.placements.contains(placement) ? streak.repeatedRounds + 1 : 0;
        streak.placements.addLast(placement);
        if (streak.placements.size() > PLACEMENTS_KEPT) {
            streak.placements.removeFirst();
        }
        streak.blame = streak.futileRounds == 0 ? null : streak.blame;
        streak.pass = passes;
        streak.evicted = 0;
        streak.astray = 0;
        streak.explained = false;
        streak.left.clear();
        streak.aims.clear();
    }

    /** A hash of how many of the pods each node holds. */
    private static long placement(List<Pod> pods) {
        long hash = 0;
        for (Pod pod : pods) {
            hash += pod.isActive() ? Rng.mix(pod.nodeName().hashCode() + 1L) : 0;
        }
        return hash;
    }

    private Collection<Streak> streaksOf(Pod pod) {
        Owner owner = byOwner.isEmpty() ? null : Sight.ownerOf(pod);
        Map<String, Streak> streaks = owner == null ? null : byOwner.get(owner.uid());
        return streaks == null ? List.of() : streaks.values();
    }

    private void bound(Pod pod) {
        for (Streak streak : streaksOf(pod)) {
            Node node = server.get(Kind.NODE.key(pod.nodeName()));
            streak.astray += node == null || streak.aimsAt(node) ? 0 : 1;
        }
    }

    /** An explained decision costs the scheduler time, so it is asked for only once a round has been futile. */
    private void listen(ActorContext context) {
        if (!listens) {
            listens = true;
            try {
                context.service(Placements.class).listen(this::needsEvidence, this::decided);
            } catch (IllegalStateException replaced) {
                context.finding(
                        "eviction-loop", "an eviction loop cannot name a scheduler plugin: " + replaced.getMessage());
            }
        }
    }

    private boolean needsEvidence(Pod pod) {
        for (Streak streak : streaksOf(pod)) {
            if (streak.needsEvidence()) {
                return true;
            }
        }
        return false;
    }

    private void decided(Decision decision) {
        Pod pod = server.get(decision.pod());
        String chosen = decision.node();
        if (pod == null || chosen == null) {
            return;
        }
        for (Streak streak : streaksOf(pod)) {
            Predicate<String> meant = name -> {
                Node node = server.get(Kind.NODE.key(name));
                return node != null && streak.aimsAt(node);
            };
            if (streak.needsEvidence() && !meant.test(chosen)) {
                Blame blame = Blame.of(decision, chosen, meant);
                streak.explained = true;
                streak.blame = streak.blame == null || blame.plugin().isPresent() ? blame : streak.blame;
            }
        }
    }

    private EvictionLoop loop(Streak streak, Request request, long now) {
        Key<?> workload = Workloads.of(server, request.pod);
        Optional<Blame> blame = Optional.ofNullable(streak.futileRounds == ROUNDS ? streak.blame : null);
        String otherwise = streak.futileRounds == ROUNDS
                ? "their replacements do not go where it wants them"
                : "they keep coming back to the same nodes";
        String message = "eviction loop: " + request.strategy + " evicts the pods of "
                + workload.kind().name() + " " + workload + " pass after pass, to no effect: "
                + blame.map(Blame::evidence).orElse(otherwise);
        return new Findings.Loop(now, workload, request.strategy, blame.flatMap(Blame::plugin), message);
    }
}

package io.towtank.plugins.karpenter;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Alarm;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.Times;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tries emptiness, drift, multi-node and single-node consolidation in turn: again at once after a command, and else in
 * 10 s. It sleeps through the passes that would only repeat the last.
 */
final class DisruptionLoop implements Cluster.Listener {
    private static final long POLL = 10 * Times.SECOND;
    private static final long VALIDATION = 15 * Times.SECOND;
    private static final List<Method> METHODS = List.of(Method.values());

    private enum Method {
        EMPTINESS(DisruptionReason.EMPTY),
        DRIFT(DisruptionReason.DRIFTED),
        MULTI_NODE(DisruptionReason.UNDERUTILIZED),
        SINGLE_NODE(DisruptionReason.UNDERUTILIZED);

        private final DisruptionReason reason;

        Method(DisruptionReason reason) {
            this.reason = reason;
        }
    }

    /** A method has found nothing among so many candidates, and rests until a further change or that time. */
    private record Rest(long changes, long until, long version, int candidates) {}

    private final Cluster cluster;
    private final ActorContext context;
    private final Provisioner provisioner;
    private final Consolidation consolidation;
    private final CommandQueue commands;
    private final Alarm poll;
    private final Alarm budgetEdge;
    private final Map<Method, Rest> rests = new EnumMap<>(Method.class);
    private List<Boolean> activeBudgets = List.of();
    private boolean inPass;
    private boolean isConstrained;
    private long firstPoll;
    private long passVersion;
    private long wakeAt;

    DisruptionLoop(Cluster cluster, Provisioner provisioner) {
        this.cluster = cluster;
        this.provisioner = provisioner;
        context = cluster.context;
        consolidation = new Consolidation(cluster);
        commands = new CommandQueue(cluster, provisioner);
        poll = new Alarm(context, this::startPass);
        budgetEdge = new Alarm(context, this::budgetsMayHaveChanged);
        firstPoll = context.now() + Times.SECOND;
    }

    @Override
    public void changed() {
        pollFrom(context.now());
    }

    @Override
    public void nodeChanged(StateNode node) {
        commands.nodeChanged(node);
    }

    private void pollFrom(long time) {
        if (!inPass && time != Times.FOREVER) {
            poll.ringBy(time <= firstPoll ? firstPoll : firstPoll + (time - firstPoll + POLL - 1) / POLL * POLL);
        }
    }

    private void startPass() {
        context.setCause(0);
        if (!cluster.isSynced()) {
            firstPoll = context.now() + Times.SECOND;
            pollFrom(firstPoll);
            return;
        }
        inPass = true;
        isConstrained = false;
        passVersion = cluster.version();
        wakeAt = Times.FOREVER;
        activeBudgets = activeBudgets();
        commands.removeStaleTaints();
        continuePass(0, new Candidates(cluster, provisioner));
    }

    private void continuePass(int first, Candidates candidates) {
        for (Method method : METHODS.subList(first, METHODS.size())) {
            Command command = attempt(method, candidates);
            if (command != null) {
                if (method == Method.DRIFT) {
                    execute(command);
                } else {
                    context.after(VALIDATION, () -> validate(method, command));
                }
                return;
            }
        }
        inPass = false;
        firstPoll = context.now() + POLL;
        pollFrom(passVersion != cluster.version() ? context.now() : Math.min(wakeAt, candidates.nextRelease()));
        awaitBudgetEdge();
    }

    private @Nullable Command attempt(Method method, Candidates candidates) {
        List<Candidate> suited = candidates.suitedTo(method.reason);
        if (suited.isEmpty()) {
            return null;
        }
        Rest rest = rests.get(method);
        if (rest != null && rest.changes() == cluster.consolidationChanges() && context.now() < rest.until()) {
            if (rest.version() != cluster.version() || rest.candidates() != suited.size()) {
                wakeAt = Math.min(wakeAt, rest.until());
            }
            return null;
        }
        int count = suited.size();
        suited.removeIf(candidate -> method.reason == DisruptionReason.UNDERUTILIZED && candidate.isEmpty());
        List<Candidate> allowed = candidates.withBudget(suited, method.reason);
        Command command =
                switch (method) {
                    case EMPTINESS -> ofEmpty(candidates.withinBudgets(allowed, method.reason));
                    case DRIFT -> ofDrifted(allowed, candidates);
                    case MULTI_NODE -> consolidation.ofLongestPrefix(candidates.withinBudgets(allowed, method.reason));
                    case SINGLE_NODE -> ofSingle(allowed, candidates);
                };
        boolean constrained = allowed.size() < suited.size()
                || (method == Method.MULTI_NODE
                        && candidates.withinBudgets(allowed, method.reason).size() < allowed.size());
        isConstrained |= constrained;
        if (command == null && !constrained && method != Method.DRIFT) {
            rests.put(method, new Rest(cluster.consolidationChanges(), cluster.endOfRest(), cluster.version(), count));
        }
        return command;
    }

    private static @Nullable Command ofEmpty(List<Candidate> empty) {
        return empty.isEmpty()
                ? null
                : new Command(DisruptionReason.EMPTY, empty, List.of(), new Plan(List.of(), Map.of(), Map.of(), false));
    }

    private @Nullable Command ofDrifted(List<Candidate> drifted, Candidates candidates) {
        drifted.sort(Comparator.<Candidate, Boolean>comparing(candidate -> !candidate.isEmpty())
                .thenComparingLong(candidate -> candidate.claim().since(NodeClaim.DRIFTED)));
        for (Candidate candidate : drifted) {
            Plan plan = consolidation.simulate(List.of(candidate), Double.POSITIVE_INFINITY);
            if (plan != null) {
                return new Command(DisruptionReason.DRIFTED, List.of(candidate), plan.claims(), plan);
            }
            candidates.block(candidate.node(), consolidation.refusal());
        }
        return null;
    }

    /** Takes the pools in turn, and within each the least costly node first. */
    private @Nullable Command ofSingle(List<Candidate> allowed, Candidates candidates) {
        Map<String, Integer> seen = new HashMap<>();
        Map<StateNode, Integer> turns = new HashMap<>();
        allowed.forEach(each -> turns.put(each.node(), seen.merge(each.pool().name(), 1, Integer::sum)));
        allowed.sort(Comparator.comparingInt(each -> turns.getOrDefault(each.node(), 0)));
        for (Candidate candidate : allowed) {
            Command command = consolidation.of(List.of(candidate));
            if (command != null) {
                return command;
            }
            cluster.events.unconsolidatable(candidate.node(), consolidation.refusal());
            candidates.noteStay(candidate, DisruptionReason.UNDERUTILIZED, consolidation.refusal());
        }
        return null;
    }

    private void validate(Method method, Command command) {
        Candidates candidates = new Candidates(cluster, provisioner);
        Set<StateNode> chosen = new HashSet<>();
        command.candidates().forEach(candidate -> chosen.add(candidate.node()));
        List<Candidate> left = candidates.suitedTo(method.reason);
        left.removeIf(candidate -> !chosen.contains(candidate.node()));
        left = candidates.withinBudgets(left, method.reason);
        Command valid = method == Method.EMPTINESS
                ? ofEmpty(left)
                : left.size() == chosen.size() && consolidation.stillHolds(command, left) ? command : null;
        if (valid != null) {
            execute(valid);
        } else {
            wakeAt = context.now();
            continuePass(METHODS.indexOf(method) + 1, candidates);
        }
    }

    private void execute(Command command) {
        commands.start(command, () -> {
            inPass = false;
            firstPoll = context.now();
            pollFrom(firstPoll);
        });
    }

    private List<Boolean> activeBudgets() {
        return budgets().map(budget -> budget.isActive(context.now())).toList();
    }

    private Stream<Budget> budgets() {
        return cluster.pools.all().stream().flatMap(pool -> pool.budgets.stream());
    }

    /** A schedule repeats without end, so waiting for it does not keep the cluster from settling. */
    private void awaitBudgetEdge() {
        if (isConstrained) {
            budgetEdge.ringBy(
                    budgets()
                            .mapToLong(budget -> budget.nextEdge(context.now()))
                            .min()
                            .orElse(Times.FOREVER),
                    Urgency.IDLE);
        }
    }

    private void budgetsMayHaveChanged() {
        if (activeBudgets.equals(activeBudgets())) {
            awaitBudgetEdge();
        } else {
            cluster.changed();
        }
    }
}

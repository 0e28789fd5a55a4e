package io.towtank.plugins.scheduler;

import io.towtank.core.model.Pod;
import io.towtank.core.scheduler.DryRun;
import io.towtank.core.scheduler.FailedAttempt;
import io.towtank.core.scheduler.Handle;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Selects the victims on one node for a preemptor, and caches each step until the node or one of its budgets changes. */
final class VictimSearch {
    static final Rejection NO_VICTIMS = Rejection.unresolvable("No preemption victims found for incoming pod");

    private static final Result NOBODY = new Result(null, NO_VICTIMS);

    private final Handle handle;
    private @Nullable Budgets budgets;
    private @Nullable PotentialVictims[] byNode = {};

    /** The version at which each node was found to be no candidate for this preemptor, whatever the budgets say. */
    private long[] hopelessAt = {};

    private @Nullable Object lastKey;

    /** Grows whenever a preemptor may get other results than the one before. */
    private long preemptors;

    /** Either a candidate, or why the node is none. */
    private record Result(
            @Nullable Candidate candidate, @Nullable Rejection rejection) {}

    /** The pods of one version of a node that are below some priority, the most important first. */
    private static final class PotentialVictims {
        final long nodeVersion;
        final int priority;
        final List<Pod> pods = new ArrayList<>();
        Budgets.@Nullable Verdict verdict;
        Result result = NOBODY;
        long preemptor;

        PotentialVictims(NodeInfo node, int priority) {
            this.nodeVersion = node.version();
            this.priority = priority;
            List<Pod> all = node.pods();
            for (int i = 0; i < all.size(); i++) {
                if (all.get(i).spec().priority() < priority) {
                    pods.add(all.get(i));
                }
            }
            pods.sort(Candidate::byImportance);
        }
    }

    VictimSearch(Handle handle) {
        this.handle = handle;
    }

    /** Must be called once for each attempt, before any node is asked about. */
    void begin(FailedAttempt attempt) {
        Object key = attempt.dryRunKey();
        if (key == null || !key.equals(lastKey)) {
            preemptors++;
            Arrays.fill(hopelessAt, 0);
        }
        lastKey = key;
        if (byNode.length < handle.cluster().indexLimit()) {
            byNode = Arrays.copyOf(byNode, handle.cluster().indexLimit() * 5 / 4);
            hopelessAt = Arrays.copyOf(hopelessAt, byNode.length);
        }
    }

    /** Returns null if the node is no candidate. With {@code withinBudgets}, it may do so for one that violates a budget. */
    @Nullable
    Candidate candidateOn(NodeInfo node, FailedAttempt attempt, boolean withinBudgets) {
        if (hopelessAt[node.index()] == node.version()) {
            return null;
        }
        PotentialVictims potential = potentialVictimsOn(node, attempt);
        if (withinBudgets && potential.preemptor != preemptors && !mayFitWithinBudgets(node, attempt, potential)) {
            return null;
        }
        return resultOn(node, attempt, potential).candidate();
    }

    /** Why the node is no candidate. */
    Rejection rejectionOn(NodeInfo node, FailedAttempt attempt) {
        return Objects.requireNonNull(
                resultOn(node, attempt, potentialVictimsOn(node, attempt)).rejection());
    }

    private PotentialVictims potentialVictimsOn(NodeInfo node, FailedAttempt attempt) {
        int priority = attempt.pod().spec().priority();
        PotentialVictims potential = byNode[node.index()];
        if (potential == null || potential.nodeVersion != node.version() || potential.priority != priority) {
            potential = new PotentialVictims(node, priority);
            byNode[node.index()] = potential;
        } else if (potential.verdict != null && !potential.verdict.holds()) {
            potential.preemptor = 0;
        }
        return potential;
    }

    private Result resultOn(NodeInfo node, FailedAttempt attempt, PotentialVictims potential) {
        if (potential.preemptor != preemptors) {
            potential.result =
                    potential.pods.isEmpty() ? NOBODY : attempt.dryRun(node, run -> choose(run, node, potential));
            potential.preemptor = preemptors;
        }
        hopelessAt[node.index()] = potential.result.candidate() == null ? node.version() : 0;
        return potential.result;
    }

    private Budgets.Verdict verdictOn(NodeInfo node, PotentialVictims potential) {
        if (potential.verdict == null || !potential.verdict.holds()) {
            budgets = budgets == null ? new Budgets(handle) : budgets;
            potential.verdict = budgets.judge(node, potential.pods, potential.verdict);
        }
        return potential.verdict;
    }

    /** All protected pods are reprieved only if the preemptor fits with just the others gone. */
    private boolean mayFitWithinBudgets(NodeInfo node, FailedAttempt attempt, PotentialVictims potential) {
        List<Pod> unprotected = verdictOn(node, potential).others;
        return !unprotected.isEmpty()
                && attempt.dryRun(node, run -> {
                    unprotected.forEach(run::remove);
                    return run.check() == null;
                });
    }

    /** Removes all lower-priority pods, then reprieves each that fits, first those that a budget protects. */
    private Result choose(DryRun run, NodeInfo node, PotentialVictims potential) {
        for (int i = potential.pods.size() - 1; i >= 0; i--) {
            run.remove(potential.pods.get(i));
        }
        Rejection rejection = run.check();
        if (rejection != null) {
            return new Result(null, rejection);
        }
        Budgets.Verdict verdict = verdictOn(node, potential);
        List<Pod> victims = new ArrayList<>();
        reprieve(run, verdict.violating, victims);
        int violations = victims.size();
        reprieve(run, verdict.others, victims);
        return victims.isEmpty() ? NOBODY : new Result(Candidate.of(node, victims, violations), null);
    }

    private static void reprieve(DryRun run, List<Pod> pods, List<Pod> victims) {
        for (int i = 0; i < pods.size(); i++) {
            run.restore(pods.get(i));
            if (run.check() != null) {
                run.remove(pods.get(i));
                victims.add(pods.get(i));
            }
        }
    }
}

package io.towtank.plugins.karpenter;

import io.towtank.core.cloud.Offering;
import io.towtank.core.model.Counts;
import io.towtank.core.model.Labels;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The nodes that may be disrupted at one moment, and what the budgets allow. It tells the others why they stay. */
final class Candidates {
    private final Cluster cluster;
    private final List<Candidate> all = new ArrayList<>();
    private final Map<String, Integer> initialized = new HashMap<>();
    private final Map<String, Integer> disrupting = new HashMap<>();
    private long nextRelease = Times.FOREVER;

    Candidates(Cluster cluster, Provisioner provisioner) {
        this.cluster = cluster;
        for (StateNode state : cluster.nodes()) {
            Node node = state.node();
            NodeClaim claim = state.claim();
            if (claim == null || node == null) {
                continue;
            }
            if (state.isInitialized()) {
                Counts.add(initialized, state.poolName(), 1);
                if (state.isDeleting() || !node.isReady()) {
                    Counts.add(disrupting, state.poolName(), 1);
                }
            }
            if (!state.isDeleting()) {
                consider(state, node, claim, provisioner.nominatedUntil(state));
            }
        }
        all.sort(Comparator.comparingDouble(Candidate::cost));
    }

    private void consider(StateNode state, Node node, NodeClaim claim, long nominatedUntil) {
        NodePool pool = cluster.pools.get(state.poolName());
        if (!state.isInitialized()) {
            block(state, "Node isn't initialized");
        } else if (nominatedUntil > cluster.context.now()) {
            nextRelease = Math.min(nextRelease, nominatedUntil);
            block(state, "Node is nominated for a pending pod");
        } else if (KarpenterApi.hasDoNotDisrupt(node)) {
            block(state, "Disruption is blocked through the \"" + KarpenterApi.DO_NOT_DISRUPT + "\" annotation");
        } else if (pool == null) {
            block(state, "NodePool not found (NodePool=" + state.poolName() + ")");
        } else if (!pool.isStatic()) {
            Candidate candidate = Candidate.of(cluster, state, claim, pool);
            all.add(candidate);
            if (candidate.blocker() != null) {
                block(state, candidate.blocker());
            }
        }
    }

    void block(StateNode node, String why) {
        cluster.events.blocked(node, why);
        cluster.noteStay(node, why);
    }

    /** When the next nomination ends, or {@link Times#FOREVER}. */
    long nextRelease() {
        return nextRelease;
    }

    /** The candidates that may go for that reason, least costly first. */
    List<Candidate> suitedTo(DisruptionReason reason) {
        List<Candidate> suited = new ArrayList<>();
        for (Candidate candidate : all) {
            if (suits(candidate, reason)) {
                suited.add(candidate);
            }
        }
        return suited;
    }

    private boolean suits(Candidate candidate, DisruptionReason reason) {
        NodeClaim claim = candidate.claim();
        if (reason == DisruptionReason.DRIFTED) {
            return claim.is(NodeClaim.DRIFTED)
                    && (candidate.blocker() == null || claim.spec().terminationGracePeriod() != Times.FOREVER);
        }
        if (candidate.blocker() != null) {
            return false;
        }
        String obstacle = obstacle(candidate, reason);
        boolean isItsReason = candidate.isEmpty() == (reason == DisruptionReason.EMPTY);
        if (obstacle != null) {
            cluster.events.unconsolidatable(candidate.node(), obstacle);
            if (isItsReason) {
                noteStay(candidate, reason, obstacle);
            }
            return false;
        }
        if (isItsReason && !claim.is(NodeClaim.CONSOLIDATABLE)) {
            noteStay(candidate, reason, "consolidateAfter has not passed since its last pod came or went");
        }
        return claim.is(NodeClaim.CONSOLIDATABLE) && (isItsReason || reason == DisruptionReason.UNDERUTILIZED);
    }

    /** What keeps a drifted node from being replaced matters more than what keeps it from being consolidated. */
    void noteStay(Candidate candidate, DisruptionReason reason, String why) {
        if (reason == DisruptionReason.DRIFTED || !candidate.claim().is(NodeClaim.DRIFTED)) {
            cluster.noteStay(candidate.node(), why);
        }
    }

    private static @Nullable String obstacle(Candidate candidate, DisruptionReason reason) {
        NodePool pool = candidate.pool();
        if (pool.consolidateAfter == Times.FOREVER) {
            return "NodePool \"" + pool.name() + "\" has consolidation disabled";
        }
        if (reason == DisruptionReason.EMPTY) {
            return null;
        }
        if (candidate.catalogue().typeOf(candidate.node().labels()) == null) {
            return "Instance Type \"" + candidate.typeName() + "\" not found";
        }
        for (String label : List.of(Offering.CAPACITY_TYPE, Labels.ZONE)) {
            if (!candidate.node().labels().has(label)) {
                return "Node does not have label \"" + label + "\"";
            }
        }
        return pool.consolidationPolicy.equals(NodePool.WHEN_UNDERUTILIZED)
                ? null
                : "NodePool \"" + pool.name() + "\" has non-empty consolidation disabled";
    }

    /** How many more nodes each pool may lose for that reason. */
    Map<String, Integer> budgets(DisruptionReason reason) {
        Map<String, Integer> left = new HashMap<>();
        for (NodePool pool : cluster.pools.all()) {
            int nodes = initialized.getOrDefault(pool.name(), 0);
            int allowed = pool.allowedDisruptions(reason, nodes, cluster.context.now());
            if (allowed == 0 && nodes > 0) {
                cluster.events.blockedByBudget(pool, reason);
            }
            left.put(pool.name(), Math.max(0, allowed - disrupting.getOrDefault(pool.name(), 0)));
        }
        return left;
    }

    /** The first of the candidates that the budgets allow together. */
    List<Candidate> withinBudgets(List<Candidate> wanted, DisruptionReason reason) {
        Map<String, Integer> left = wanted.isEmpty() ? new HashMap<>() : budgets(reason);
        List<Candidate> allowed = new ArrayList<>();
        for (Candidate candidate : wanted) {
            if (left.merge(candidate.pool().name(), -1, Integer::sum) >= 0) {
                allowed.add(candidate);
            }
        }
        return allowed;
    }

    /** The candidates whose pool may lose a node. */
    List<Candidate> withBudget(List<Candidate> wanted, DisruptionReason reason) {
        Map<String, Integer> left = wanted.isEmpty() ? Map.of() : budgets(reason);
        List<Candidate> allowed = new ArrayList<>();
        for (Candidate candidate : wanted) {
            if (left.getOrDefault(candidate.pool().name(), 0) > 0) {
                allowed.add(candidate);
            } else {
                noteStay(
                        candidate,
                        reason,
                        "the budgets of its NodePool allow no further disruption for the reason " + reason);
            }
        }
        return allowed;
    }
}

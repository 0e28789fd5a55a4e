package io.towtank.plugins.scheduler;

import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Scoring;
import java.util.BitSet;
import java.util.List;

/** PodTopologySpread's score for one pod. The fewer matching pods in a node's domains, the better. */
final class SpreadScore implements Scoring.Bulk {
    private static final long IGNORED = -1;

    private final Term[] terms;
    private final boolean needsAllKeys;
    private final double[] weights;

    /**
     * One soft constraint.
     *
     * @param byNode whether every node is a domain of its own, as for the host name
     */
    record Term(DomainCounts counts, int maxSkew, boolean byNode) {}

    SpreadScore(Term[] terms, boolean needsAllKeys) {
        this.terms = terms;
        this.needsAllKeys = needsAllKeys;
        weights = new double[terms.length];
    }

    Scoring over(List<NodeInfo> feasible) {
        for (int i = 0; i < terms.length; i++) {
            // The JDK's quicker logarithm may differ between machines.
            weights[i] = StrictMath.log(domainsAmong(feasible, terms[i]) + 2);
        }
        return Scoring.normalized(this, SpreadScore::normalize);
    }

    /** As upstream, the nodes that are scored without the key make one more domain. */
    private int domainsAmong(List<NodeInfo> feasible, Term term) {
        boolean noneIgnored = true;
        for (Term each : terms) {
            noneIgnored &= !needsAllKeys || each.counts().domains().coversAllNodes();
        }
        if (term.byNode() && noneIgnored) {
            return feasible.size();
        }
        Domains domains = term.counts().domains();
        int most = domains.limit() + (domains.coversAllNodes() ? 0 : 1);
        BitSet seen = new BitSet();
        int count = 0;
        for (int i = 0; i < feasible.size() && (term.byNode() || count < most); i++) {
            NodeInfo node = feasible.get(i);
            int slot = domains.of(node) + 1;
            if (!isIgnored(node) && (term.byNode() || !seen.get(slot))) {
                seen.set(slot);
                count++;
            }
        }
        return count;
    }

    private boolean isIgnored(NodeInfo node) {
        for (int i = 0; needsAllKeys && i < terms.length; i++) {
            if (terms[i].counts().domains().of(node) == Domains.NONE) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void scoreAll(NodeInfo[] nodes, int count, long[] scores) {
        for (int i = 0; i < count; i++) {
            scores[i] = applyAsLong(nodes[i]);
        }
    }

    @Override
    public long applyAsLong(NodeInfo node) {
        double score = 0;
        for (int i = 0; i < terms.length; i++) {
            Term term = terms[i];
            int domain = term.counts().domains().of(node);
            if (domain != Domains.NONE) {
                score += term.counts().in(domain) * weights[i] + (term.maxSkew() - 1);
            } else if (needsAllKeys) {
                return IGNORED;
            }
        }
        return Math.round(score);
    }

    private static void normalize(long[] scores, int count) {
        long min = Long.MAX_VALUE;
        long max = 0;
        for (int i = 0; i < count; i++) {
            if (scores[i] != IGNORED) {
                min = Math.min(min, scores[i]);
                max = Math.max(max, scores[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            // The quotient of doubles truncates to that of longs here, and is far quicker.
            scores[i] = scores[i] == IGNORED
                    ? 0
                    : max == 0 ? Scoring.MAX : (long) ((double) (Scoring.MAX * (max + min - scores[i])) / (double) max);
        }
    }
}

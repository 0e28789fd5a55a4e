package io.towtank.plugins.scheduler;

import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Peers;
import io.towtank.core.scheduler.Scoring;
import java.util.BitSet;
import java.util.List;

/** PodTopologySpread's score for one pod. The fewer matching pods in a node's domains, the better. */
final class SpreadScore implements Scoring.Bulk, Peers {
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
        return Scoring.forPeers(this, this, SpreadScore::normalize);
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
            int index = feasible.get(i).index();
            int slot = domains.of(index) + 1;
            if (!isIgnored(index) && (term.byNode() || !seen.get(slot))) {
                seen.set(slot);
                count++;
            }
        }
        return count;
    }

    private boolean isIgnored(int index) {
        for (int i = 0; needsAllKeys && i < terms.length; i++) {
            if (terms[i].counts().domains().of(index) == Domains.NONE) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void scoreAll(int[] indexes, int count, long[] scores) {
        for (int i = 0; i < count; i++) {
            scores[i] = score(indexes[i]);
        }
    }

    @Override
    public long peersOf(int index) {
        long peers = -1;
        for (Term term : terms) {
            peers &= term.counts().peersOf(index);
        }
        return peers;
    }

    private long score(int index) {
        double score = 0;
        for (int i = 0; i < terms.length; i++) {
            Term term = terms[i];
            int domain = term.counts().domains().of(index);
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

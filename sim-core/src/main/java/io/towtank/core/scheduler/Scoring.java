package io.towtank.core.scheduler;

import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How one plugin scores the nodes for one pod. In the end each score must lie between 0 and {@link #MAX}. */
public final class Scoring {
    /** The best score. */
    public static final int MAX = 100;

    private static final Scoring SKIP = new Scoring(null, null, false, 0);

    /** Turns raw scores into final ones. */
    @FunctionalInterface
    public interface Normalizer {
        /** Changes the first {@code count} scores in place. They are in the order of the feasible nodes. */
        void normalize(long[] scores, int count);
    }

    /** A scorer with a loop of its own, which is compiled without a call for each node. It is only for speed. */
    @FunctionalInterface
    public interface Bulk {
        /** Writes the scores of the first {@code count} nodes, which are given by their {@link NodeInfo#index()}. */
        void scoreAll(int[] indexes, int count, long[] scores);
    }

    final @Nullable ToLongFunction<NodeInfo> scorer;
    final @Nullable Normalizer normalizer;
    final boolean local;
    final long constant;
    final @Nullable Bulk bulk;
    final @Nullable Peers peers;

    private Scoring(
            @Nullable ToLongFunction<NodeInfo> scorer, @Nullable Normalizer normalizer, boolean local, long constant) {
        this.scorer = scorer;
        this.normalizer = normalizer;
        this.local = local;
        this.constant = constant;
        this.bulk = null;
        this.peers = null;
    }

    private Scoring(Peers peers, Bulk bulk, @Nullable Normalizer normalizer) {
        this.scorer = null;
        this.normalizer = normalizer;
        this.local = false;
        this.constant = 0;
        this.bulk = bulk;
        this.peers = peers;
    }

    /** The plugin has no opinion, and is left out of the decision. */
    public static Scoring skip() {
        return SKIP;
    }

    /** Every node gets that score, at no cost. */
    public static Scoring constant(long score) {
        return new Scoring(null, null, false, score);
    }

    /** Asks the scorer for each feasible node in each attempt. */
    public static Scoring by(ToLongFunction<NodeInfo> scorer) {
        return new Scoring(scorer, null, false, 0);
    }

    /** A score that depends only on the pod's spec and on that node with its pods, and so is kept until that changes. */
    public static Scoring local(ToLongFunction<NodeInfo> scorer) {
        return new Scoring(scorer, null, true, 0);
    }

    /** Raw scores of any size, which the normalizer brings between 0 and {@link #MAX}. */
    public static Scoring normalized(ToLongFunction<NodeInfo> scorer, Normalizer normalizer) {
        return new Scoring(scorer, normalizer, false, 0);
    }

    /**
     * Scores one node for all its peers.
     *
     * @param normalizer gets the scores of those nodes only, in any order
     */
    public static Scoring forPeers(Peers peers, Bulk bulk, @Nullable Normalizer normalizer) {
        return new Scoring(peers, bulk, normalizer);
    }

    /** A {@link Normalizer} that scales the highest score to {@link #MAX}. */
    public static void higherIsBetter(long[] scores, int count) {
        long highest = 0;
        for (int i = 0; i < count; i++) {
            highest = Math.max(highest, scores[i]);
        }
        for (int i = 0; i < count && highest > 0; i++) {
            scores[i] = MAX * scores[i] / highest;
        }
    }

    /** A {@link Normalizer} that gives {@link #MAX} for 0, and 0 for the highest score. */
    public static void lowerIsBetter(long[] scores, int count) {
        higherIsBetter(scores, count);
        for (int i = 0; i < count; i++) {
            scores[i] = MAX - scores[i];
        }
    }

    long of(NodeInfo node) {
        return scorer == null ? constant : scorer.applyAsLong(node);
    }

    boolean isSkip() {
        return this == SKIP;
    }
}

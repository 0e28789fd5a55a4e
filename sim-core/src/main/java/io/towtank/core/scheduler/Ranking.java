package io.towtank.core.scheduler;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Scores the feasible nodes, and draws one of the best. */
final class Ranking {
    private final Cluster cluster;
    private final Rng random;
    private boolean explains;
    private long[] totals = {};
    private long[] pluginScores = {};
    private Map<String, Map<String, Long>> explained = Map.of();

    /** A plugin gave a score out of range, which fails the attempt as it does upstream. */
    static final class InvalidScore extends RuntimeException {
        private static final long serialVersionUID = 1;

        InvalidScore(String plugin, long score) {
            super("running Score plugins: plugin \"" + plugin + "\" returns an invalid score " + score
                    + ", it should in the range of [0, 100] after normalizing");
        }
    }

    private record Local(Profile.Slot<ScorePlugin> slot, ToLongFunction<NodeInfo> scorer) {}

    Ranking(Cluster cluster, Rng random) {
        this.cluster = cluster;
        this.random = random;
    }

    /** Turns on the recording of each plugin's scores, for a decision listener. */
    void explain(boolean value) {
        explains = value;
    }

    /** The last ranking's scores by node and plugin, if there is a listener. */
    Map<String, Map<String, Long>> scores() {
        return explained;
    }

    NodeInfo best(Pod pod, Profile profile, NodeSearch feasible, CachedResults cached) {
        int count = feasible.size();
        if (totals.length < count) {
            totals = new long[CachedResults.withHeadroom(count)];
            pluginScores = new long[totals.length];
        }
        Arrays.fill(totals, 0, count, 0);
        explained = explains ? new TreeMap<>() : Map.of();
        List<Local> locals = new ArrayList<>(2);
        long fingerprint = 0;
        for (int i = 0; i < profile.score.size(); i++) {
            Profile.Slot<ScorePlugin> slot = profile.score.get(i);
            Scoring scoring = slot.plugin().prepareScore(pod, feasible);
            ToLongFunction<NodeInfo> scorer = scoring.scorer;
            if (scorer == null) {
                addConstant(slot, scoring, feasible);
            } else if (scoring.local && !explains && i < Long.SIZE) {
                locals.add(new Local(slot, scorer));
                fingerprint |= 1L << i;
            } else {
                addPluginScores(slot, scorer, scoring.normalizer, feasible);
            }
        }
        if (fingerprint != 0 && cached.keepsScores(fingerprint, cluster.indexLimit())) {
            addCached(locals, feasible, cached);
        } else {
            locals.forEach(local -> addPluginScores(local.slot(), local.scorer(), null, feasible));
        }
        return feasible.get(drawBest(count));
    }

    /** A constant score cannot change the ranking, so it is added only for a listener. */
    private void addConstant(Profile.Slot<ScorePlugin> slot, Scoring scoring, NodeSearch feasible) {
        weighted(slot, scoring.constant);
        if (explains && !scoring.isSkip()) {
            addPluginScores(slot, node -> scoring.constant, null, feasible);
        }
    }

    private void addPluginScores(
            Profile.Slot<ScorePlugin> slot,
            ToLongFunction<NodeInfo> scorer,
            Scoring.@Nullable Normalizer normalizer,
            NodeSearch feasible) {
        int count = feasible.size();
        long[] scores = pluginScores;
        if (scorer instanceof Scoring.Bulk bulk && !explains) {
            bulk.scoreAll(feasible.array(), count, scores);
        } else {
            for (int i = 0; i < count; i++) {
                scores[i] = scorer.applyAsLong(feasible.get(i));
            }
        }
        if (normalizer != null) {
            normalizer.normalize(scores, count);
        }
        addWeighted(slot, scores, count);
        for (int i = 0; explains && i < count; i++) {
            explained
                    .computeIfAbsent(feasible.get(i).name(), name -> new LinkedHashMap<>())
                    .put(slot.name(), weighted(slot, scores[i]));
        }
    }

    private void addWeighted(Profile.Slot<ScorePlugin> slot, long[] scores, int count) {
        long[] sums = totals;
        long weight = slot.weight();
        // This turns negative if any score is below 0 or above the maximum.
        long outOfRange = 0;
        for (int i = 0; i < count; i++) {
            sums[i] += scores[i] * weight;
            outOfRange |= scores[i] | (Scoring.MAX - scores[i]);
        }
        for (int i = 0; outOfRange < 0 && i < count; i++) {
            weighted(slot, scores[i]);
        }
    }

    private void addCached(List<Local> locals, NodeSearch feasible, CachedResults cached) {
        int[] indexes = feasible.indexes();
        long[] versions = cluster.versionsByIndex();
        for (int i = 0, count = feasible.size(); i < count; i++) {
            int index = indexes[i];
            if (cached.scoredAt[index] != versions[index]) {
                cached.scores[index] = sum(locals, feasible.get(i));
                cached.scoredAt[index] = versions[index];
            }
            totals[i] += cached.scores[index];
        }
    }

    private static long sum(List<Local> locals, NodeInfo node) {
        long sum = 0;
        for (int i = 0; i < locals.size(); i++) {
            sum += weighted(locals.get(i).slot(), locals.get(i).scorer().applyAsLong(node));
        }
        return sum;
    }

    private static long weighted(Profile.Slot<ScorePlugin> slot, long score) {
        if (score < 0 || score > Scoring.MAX) {
            throw new InvalidScore(slot.name(), score);
        }
        return score * slot.weight();
    }

    private int drawBest(int count) {
        long best = -1;
        int ties = 0;
        for (int i = 0; i < count; i++) {
            if (totals[i] > best) {
                best = totals[i];
                ties = 0;
            }
            // pluginScores is reused for the positions of the best nodes. Writing unconditionally avoids a branch.
            pluginScores[ties] = i;
            ties += totals[i] == best ? 1 : 0;
        }
        return (int) pluginScores[ties == 1 ? 0 : random.nextInt(ties)];
    }
}

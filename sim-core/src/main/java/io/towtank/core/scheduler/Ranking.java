package io.towtank.core.scheduler;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Scores the feasible nodes, and draws one of the best. */
final class Ranking {
    private final Cluster cluster;
    private final Rng random;
    private final PeerGroups groups = new PeerGroups();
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

    private record Score(Profile.Slot<ScorePlugin> slot, Scoring scoring) {}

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

    NodeInfo best(Pod pod, Profile profile, FeasibleNodes feasible) {
        explained = explains ? new TreeMap<>() : Map.of();
        List<Score> scores = new ArrayList<>(4);
        List<Score> locals = new ArrayList<>(0);
        long fingerprint = 0;
        boolean byPeers = !explains;
        for (int i = 0; i < profile.score.size(); i++) {
            Profile.Slot<ScorePlugin> slot = profile.score.get(i);
            Scoring scoring = slot.plugin().prepareScore(pod, feasible);
            byPeers &= scoring.scorer == null;
            if (scoring.local && !explains && i < Long.SIZE) {
                locals.add(new Score(slot, scoring));
                fingerprint |= 1L << i;
            } else if (scoring.scorer != null || scoring.bulk != null || (explains && !scoring.isSkip())) {
                scores.add(new Score(slot, scoring));
            } else {
                // A constant cannot change the ranking, so it is only checked.
                weighted(slot, scoring.constant);
            }
        }
        group(feasible, byPeers ? scores : null);
        for (int i = 0; i < scores.size(); i++) {
            add(scores.get(i));
        }
        if (fingerprint != 0) {
            addLocals(locals, profile.equivalenceCache.results(List.of(pod.spec(), fingerprint), cluster));
        }
        return cluster.nodeAt(groups.drawBest(totals, feasible, random));
    }

    /** Groups the nodes by the peers of those scores, or else not at all, and clears the groups' totals. */
    private void group(FeasibleNodes feasible, @Nullable List<Score> scores) {
        if (scores == null) {
            groups.ofEachNode(feasible, cluster);
        } else {
            groups.ofEachBlock(feasible, cluster);
            for (int i = 0; i < scores.size(); i++) {
                Peers peers = Objects.requireNonNull(scores.get(i).scoring().peers);
                boolean isNew = true;
                for (int earlier = 0; earlier < i; earlier++) {
                    isNew &= scores.get(earlier).scoring().peers != peers;
                }
                if (isNew) {
                    groups.split(peers);
                }
            }
        }
        if (totals.length < groups.size()) {
            totals = new long[CachedResults.withHeadroom(feasible.size())];
            pluginScores = new long[totals.length];
        }
        Arrays.fill(totals, 0, groups.size(), 0);
    }

    private void add(Score score) {
        Scoring scoring = score.scoring();
        int count = groups.size();
        int[] indexes = groups.firsts();
        long[] scores = pluginScores;
        if (scoring.bulk != null) {
            scoring.bulk.scoreAll(indexes, count, scores);
        } else {
            for (int i = 0; i < count; i++) {
                scores[i] = scoring.of(cluster.nodeAt(indexes[i]));
            }
        }
        if (scoring.normalizer != null) {
            scoring.normalizer.normalize(scores, count);
        }
        addWeighted(score.slot(), scores, count);
        for (int i = 0; explains && i < count; i++) {
            explained
                    .computeIfAbsent(cluster.nodeAt(indexes[i]).name(), name -> new LinkedHashMap<>())
                    .put(score.slot().name(), weighted(score.slot(), scores[i]));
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

    private void addLocals(List<Score> locals, @Nullable CachedResults cached) {
        if (cached == null) {
            locals.forEach(this::add);
            return;
        }
        int[] indexes = groups.firsts();
        long[] versions = cluster.versionsByIndex();
        for (int i = 0, count = groups.size(); i < count; i++) {
            int index = indexes[i];
            if (cached.versions[index] != versions[index]) {
                cached.values[index] = sum(locals, cluster.nodeAt(index));
                cached.versions[index] = versions[index];
            }
            totals[i] += cached.values[index];
        }
    }

    private static long sum(List<Score> locals, NodeInfo node) {
        long sum = 0;
        for (int i = 0; i < locals.size(); i++) {
            sum += weighted(locals.get(i).slot(), locals.get(i).scoring().of(node));
        }
        return sum;
    }

    private static long weighted(Profile.Slot<ScorePlugin> slot, long score) {
        if (score < 0 || score > Scoring.MAX) {
            throw new InvalidScore(slot.name(), score);
        }
        return score * slot.weight();
    }
}

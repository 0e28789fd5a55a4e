package io.towtank.plugins.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodSpec;
import io.towtank.core.scheduler.BlockFilter;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.Filtering;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.NodeSet;
import io.towtank.core.scheduler.Peers;
import io.towtank.core.scheduler.Rejection;
import io.towtank.core.scheduler.Scoring;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Caches a rule's result for each node until the node changes. A rule is a value that many pod specs share, such as
 * tolerations or a node affinity. The least recently used rules are dropped.
 */
final class NodeResultCache<R> {
    private static final int MAX_RULES = 64;

    private final Cluster cluster;
    private final BiFunction<R, Node, Integer> evaluate;

    private long evictions;
    private final Map<R, Results> recent = new LinkedHashMap<>(16, 0.75f, true);

    /** One rule's results, by node index. */
    final class Results implements Peers {
        private final R rule;
        private final NodeValues values = new NodeValues();
        private long[] nodeVersions = {};

        /** The {@link Cluster#nodeVersionOf version} of each block at which all its results were known. */
        private long[] blockVersions = {};

        private @Nullable Filtering filtering;

        private Results(R rule) {
            this.rule = rule;
        }

        int of(NodeInfo node) {
            int index = node.index();
            if (index >= nodeVersions.length) {
                nodeVersions = Arrays.copyOf(nodeVersions, Math.max(cluster.indexLimit(), nodeVersions.length * 5 / 4));
            }
            if (nodeVersions[index] != node.nodeVersion()) {
                nodeVersions[index] = node.nodeVersion();
                values.set(index, evaluate.apply(rule, node.node()));
            }
            return values.get(index);
        }

        @Override
        public long peersOf(int index) {
            int block = NodeSet.blockOf(index);
            if (block >= blockVersions.length || blockVersions[block] != cluster.nodeVersionOf(block)) {
                evaluateAll(block);
            }
            return values.peersOf(index);
        }

        private void evaluateAll(int block) {
            for (long rest = cluster.nodesIn(block); rest != 0; rest &= rest - 1) {
                of(cluster.nodeAt(NodeSet.first(block, rest)));
            }
            if (block >= blockVersions.length) {
                blockVersions = Arrays.copyOf(blockVersions, NodeSet.blocksFor(cluster.indexLimit()));
            }
            blockVersions[block] = cluster.nodeVersionOf(block);
        }

        /** Passes the nodes whose result is 0. The function must be the same in each call. */
        Filtering filtering(IntFunction<Rejection> rejection) {
            if (filtering == null) {
                filtering = Filtering.by(Filtering.Reads.NODE, new BlockFilter() {
                    @Override
                    public @Nullable Rejection check(NodeInfo node) {
                        int value = of(node);
                        return value == 0 ? null : rejection.apply(value);
                    }

                    @Override
                    public long peersOf(int index) {
                        return Results.this.peersOf(index);
                    }
                });
            }
            return filtering;
        }

        /** Takes the results as raw scores. */
        Scoring scoring(Scoring.Normalizer normalizer) {
            return Scoring.forPeers(
                    this,
                    (indexes, count, scores) -> {
                        for (int i = 0; i < count; i++) {
                            scores[i] = of(cluster.nodeAt(indexes[i]));
                        }
                    },
                    normalizer);
        }
    }

    NodeResultCache(Cluster cluster, BiFunction<R, Node, Integer> evaluate) {
        this.cluster = cluster;
        this.evaluate = evaluate;
    }

    /** Finds the results for the rule that a pod has. Its replicas are spared the comparing of rules. */
    Function<Pod, Results> byPod(Function<PodSpec, R> ruleOf) {
        SpecCache<Results> bySpec = new SpecCache<>(pod -> forRule(ruleOf.apply(pod.spec())));
        return pod -> bySpec.get(pod, evictions);
    }

    Results forRule(R rule) {
        Results results = recent.computeIfAbsent(rule, Results::new);
        if (recent.size() > MAX_RULES) {
            recent.remove(recent.keySet().iterator().next());
            evictions++;
        }
        return results;
    }
}

package io.towtank.plugins.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.NodeFilter;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiFunction;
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
    private final Map<R, Results> recent = new LinkedHashMap<>(16, 0.75f, true);

    /** One rule's results, by node index. */
    final class Results {
        private final R rule;
        private long[] nodeVersions = {};
        private int[] values = {};

        private Results(R rule) {
            this.rule = rule;
        }

        int of(NodeInfo node) {
            int index = node.index();
            return index < nodeVersions.length && nodeVersions[index] == node.nodeVersion()
                    ? values[index]
                    : compute(node);
        }

        /** Returns a filter that passes the nodes whose result is 0. */
        NodeFilter filter(IntFunction<Rejection> rejection) {
            return new NodeFilter() {
                @Override
                public @Nullable Rejection check(NodeInfo node) {
                    int value = of(node);
                    return value == 0 ? null : rejection.apply(value);
                }

                @Override
                public int retain(NodeInfo[] nodes, int from, int to) {
                    int end = from;
                    for (int i = from; i < to; i++) {
                        if (of(nodes[i]) == 0) {
                            nodes[end++] = nodes[i];
                        }
                    }
                    return end;
                }
            };
        }

        private int compute(NodeInfo node) {
            int index = node.index();
            if (index >= nodeVersions.length) {
                nodeVersions = Arrays.copyOf(nodeVersions, Math.max(cluster.indexLimit(), nodeVersions.length * 5 / 4));
                values = Arrays.copyOf(values, nodeVersions.length);
            }
            nodeVersions[index] = node.nodeVersion();
            values[index] = evaluate.apply(rule, node.node());
            return values[index];
        }
    }

    NodeResultCache(Cluster cluster, BiFunction<R, Node, Integer> evaluate) {
        this.cluster = cluster;
        this.evaluate = evaluate;
    }

    Results forRule(R rule) {
        Results results = recent.computeIfAbsent(rule, Results::new);
        if (recent.size() > MAX_RULES) {
            recent.remove(recent.keySet().iterator().next());
        }
        return results;
    }
}

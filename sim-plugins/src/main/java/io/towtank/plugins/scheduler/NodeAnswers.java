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
 * Remembers what a rule says of each node until that node changes, so that pods of different specs with the same
 * tolerations or node affinity compare no strings. It keeps the rules that were used last.
 */
final class NodeAnswers<R> {
    private static final int RULES_KEPT = 64;

    private final Cluster cluster;
    private final BiFunction<R, Node, Integer> question;
    private final Map<R, Column> recent = new LinkedHashMap<>(16, 0.75f, true);

    /** One rule's answers, by node index. */
    final class Column {
        private final R rule;
        private long[] askedAt = {};
        private int[] answers = {};

        private Column(R rule) {
            this.rule = rule;
        }

        int of(NodeInfo node) {
            int index = node.index();
            return index < askedAt.length && askedAt[index] == node.nodeVersion() ? answers[index] : ask(node);
        }

        /** Passes the nodes whose answer is 0. */
        NodeFilter filter(IntFunction<Rejection> rejection) {
            return new NodeFilter() {
                @Override
                public @Nullable Rejection check(NodeInfo node) {
                    int answer = of(node);
                    return answer == 0 ? null : rejection.apply(answer);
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

        private int ask(NodeInfo node) {
            int index = node.index();
            if (index >= askedAt.length) {
                askedAt = Arrays.copyOf(askedAt, Math.max(cluster.indexLimit(), askedAt.length * 5 / 4));
                answers = Arrays.copyOf(answers, askedAt.length);
            }
            askedAt[index] = node.nodeVersion();
            answers[index] = question.apply(rule, node.node());
            return answers[index];
        }
    }

    NodeAnswers(Cluster cluster, BiFunction<R, Node, Integer> question) {
        this.cluster = cluster;
        this.question = question;
    }

    Column to(R rule) {
        Column column = recent.computeIfAbsent(rule, Column::new);
        if (recent.size() > RULES_KEPT) {
            recent.remove(recent.keySet().iterator().next());
        }
        return column;
    }
}

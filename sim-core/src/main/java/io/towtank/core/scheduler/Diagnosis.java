package io.towtank.core.scheduler;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Explains why a pod fits no node. Equivalent pods share one until the cluster changes. */
final class Diagnosis {
    static final int NODES_NAMED = 3;

    private final String message;
    private final List<PluginInstance> rejectors;
    private final Supplier<String> summary;
    private final @Nullable Rejection[] byIndex;
    private final Rejection ruledOut;
    private final Map<String, PluginRejection> rejected;

    Diagnosis(
            String message,
            Map<PluginInstance, Integer> refused,
            Map<PluginInstance, List<String>> named,
            @Nullable Rejection[] byIndex,
            Rejection ruledOut,
            Map<String, PluginRejection> rejected) {
        this.message = message;
        this.rejectors = List.copyOf(refused.keySet());
        this.summary = () -> summarize(refused, named);
        this.byIndex = byIndex;
        this.ruledOut = ruledOut;
        this.rejected = rejected;
    }

    String message() {
        return message;
    }

    List<PluginInstance> rejectors() {
        return rejectors;
    }

    /** Says which plugin rejected how many nodes. It is small enough for the journal to retain. */
    Supplier<String> summary() {
        return summary;
    }

    Rejection rejectionOf(NodeInfo node) {
        Rejection rejection = node.index() < byIndex.length ? byIndex[node.index()] : null;
        return rejection == null ? ruledOut : rejection;
    }

    List<NodeInfo> resolvableAmong(NodeInfo[] nodes) {
        NodeInfo[] resolvable = new NodeInfo[nodes.length];
        int count = 0;
        for (NodeInfo node : nodes) {
            if (rejectionOf(node).isResolvable()) {
                resolvable[count++] = node;
            }
        }
        return Arrays.asList(resolvable).subList(0, count);
    }

    /** Empty unless there is a listener. */
    Map<String, PluginRejection> rejected() {
        return rejected;
    }

    private static String summarize(Map<PluginInstance, Integer> refused, Map<PluginInstance, List<String>> named) {
        StringJoiner text = new StringJoiner(", ", "fits no node: ", "");
        refused.forEach((plugin, nodes) -> {
            List<String> names = named.getOrDefault(plugin, List.of());
            String which = " (" + String.join(", ", names) + (names.size() < nodes ? ", ...)" : ")");
            text.add(plugin.name() + " refused " + nodes + (nodes == 1 ? " node" : " nodes")
                    + (names.isEmpty() ? "" : which));
        });
        return text.toString();
    }
}

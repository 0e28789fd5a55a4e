package io.towtank.plugins.descheduler.strategies;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** A node's resource usage, which falls as its pods are evicted. */
final class NodeUsage {
    final Node node;
    Resources usage;
    int evictedPods;
    private final Fields declaredResources;
    private final Resources capacity;

    NodeUsage(Node node, Resources usage) {
        Fields allocatable = node.status().object("allocatable");
        this.node = node;
        this.declaredResources = allocatable.isEmpty() ? node.status().object("capacity") : allocatable;
        this.capacity = allocatable.isEmpty() ? node.capacity() : node.allocatable();
        this.usage = usage;
    }

    /** Whether the node lists the resource, if only with an amount of 0. */
    boolean declares(String resource) {
        return declaredResources.has(resource);
    }

    double percent(String resource) {
        long total = capacity.get(resource);
        return total > 0 ? (double) usage.get(resource) / total * 100 : 0;
    }

    /** Whether any resource is strictly above its threshold. */
    boolean isAbove(Map<String, Double> thresholds) {
        for (Map.Entry<String, Double> threshold : thresholds.entrySet()) {
            if (percent(threshold.getKey()) > threshold.getValue()) {
                return true;
            }
        }
        return false;
    }

    /** The amount left below the threshold, or below the capacity if there is none. It may be negative. */
    long room(String resource, Map<String, Double> thresholds) {
        Double threshold = thresholds.get(resource);
        long total = capacity.get(resource);
        return (threshold == null ? total : (long) (threshold * 0.01 * total)) - usage.get(resource);
    }

    /** Upstream orders nodes by the raw sum of millicores, bytes and pods, so memory dominates. */
    long rawSum(List<String> resources) {
        long sum = 0;
        for (String resource : resources) {
            sum += usage.get(resource);
        }
        return sum;
    }

    /** Captures the current usage for a text such as {@code cpu 82% against 70%}. */
    Supplier<String> describe(Map<String, Double> thresholds) {
        NodeUsage captured = new NodeUsage(node, usage);
        return () -> {
            StringJoiner text = new StringJoiner(", ");
            thresholds.forEach((resource, threshold) -> text.add(
                    resource + " " + rounded(captured.percent(resource)) + "% against " + rounded(threshold) + "%"));
            return text.toString();
        };
    }

    private static String rounded(double percent) {
        long tenths = Math.round(percent * 10);
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10);
    }
}

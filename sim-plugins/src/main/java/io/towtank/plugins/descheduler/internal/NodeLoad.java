package io.towtank.plugins.descheduler.internal;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** What a node's pods take of it, which falls as they are evicted. */
final class NodeLoad {
    private final Node node;
    private final Fields declared;
    private final Resources capacity;
    private Resources usage;

    NodeLoad(Node node, Resources usage) {
        Fields allocatable = node.status().object("allocatable");
        this.node = node;
        this.declared = allocatable.isEmpty() ? node.status().object("capacity") : allocatable;
        this.capacity = allocatable.isEmpty() ? node.capacity() : node.allocatable();
        this.usage = usage;
    }

    Node node() {
        return node;
    }

    Resources usage() {
        return usage;
    }

    void release(Resources amounts) {
        usage = usage.minus(amounts);
    }

    /** Whether the node lists the resource, if only with an amount of 0. */
    boolean declares(String resource) {
        return declared.has(resource);
    }

    double percent(String resource) {
        long whole = capacity.get(resource);
        return whole > 0 ? (double) usage.get(resource) / whole * 100 : 0;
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

    /** What is left below the threshold, or below the whole for a resource that has none. It may be negative. */
    long room(String resource, Map<String, Double> thresholds) {
        Double threshold = thresholds.get(resource);
        long whole = capacity.get(resource);
        return (threshold == null ? whole : (long) (threshold * 0.01 * whole)) - usage.get(resource);
    }

    /** Upstream orders nodes by the raw sum of millicores, bytes and pods, so memory decides. */
    long rawSum(List<String> resources) {
        long sum = 0;
        for (String resource : resources) {
            sum += usage.get(resource);
        }
        return sum;
    }

    /** Reads {@code cpu 82% against 70%}, of the usage as it is now. */
    Supplier<String> compared(Map<String, Double> thresholds) {
        NodeLoad then = new NodeLoad(node, usage);
        return () -> {
            StringJoiner text = new StringJoiner(", ");
            thresholds.forEach((resource, threshold) -> text.add(
                    resource + " " + rounded(then.percent(resource)) + "% against " + rounded(threshold) + "%"));
            return text.toString();
        };
    }

    private static String rounded(double percent) {
        long tenths = Math.round(percent * 10);
        return tenths / 10 + (tenths % 10 == 0 ? "" : "." + tenths % 10);
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.model.Node;
import io.towtank.core.model.Resources;
import java.util.ArrayList;
import java.util.List;

/** The amounts of memory, or of ephemeral storage, beyond which a node's eviction thresholds are met. */
final class EvictionThresholds {
    /**
     * A threshold of the kubelet's configuration.
     *
     * @param grace how long a soft threshold must be met before pods are evicted; 0 for a hard one
     */
    record Rule(Threshold level, boolean isSoft, long grace, Threshold minimumReclaim) {}

    /** A rule, and the bytes of which it keeps some free. */
    record Signal(Rule rule, long capacity) {
        long available(long usage) {
            return Math.max(0, capacity - usage);
        }
    }

    /** The hard ones come first. A set of them is an int with a bit for each. */
    final List<Signal> signals = new ArrayList<>(4);

    final long nominal;

    /** The capacity less the reservations. */
    final long unreserved;

    /** What pods can use at most. */
    final long forPods;

    /** The first rule is the hard one that the node's allocatable leaves room for. */
    private EvictionThresholds(List<Rule> rules, Node node, String resource, boolean enforcesAllocatable) {
        nominal = nominal(node, resource);
        // A given allocatable has the hard threshold taken out already, even if it equals the capacity.
        unreserved = node.allocatable().get(resource) + rules.get(0).level().of(nominal);
        long capacity = Math.max(nominal, unreserved);
        forPods = enforcesAllocatable ? unreserved : capacity;
        addAll(rules, false, capacity);
        if (forPods < capacity) {
            add(rules.get(0), forPods);
        }
        addAll(rules, true, capacity);
    }

    private void addAll(List<Rule> rules, boolean soft, long capacity) {
        for (int i = 0; i < rules.size(); i++) {
            if (rules.get(i).isSoft() == soft) {
                add(rules.get(i), capacity);
            }
        }
    }

    static EvictionThresholds ofMemory(KubeletConfig config, Node node) {
        return new EvictionThresholds(config.memoryRules, node, Resources.MEMORY, config.enforcesAllocatable);
    }

    static EvictionThresholds ofDisk(KubeletConfig config, Node node) {
        return new EvictionThresholds(config.diskRules, node, Resources.EPHEMERAL_STORAGE, false);
    }

    static long nominal(Node node, String resource) {
        return Math.max(node.capacity().get(resource), node.allocatable().get(resource));
    }

    /** A node that does not list the resource has no threshold. */
    private void add(Rule rule, long capacity) {
        if (nominal > 0 && rule.level().of(nominal) > 0) {
            signals.add(new Signal(rule, capacity));
        }
    }

    /** Up to this usage no threshold is met. */
    long safe() {
        long level = Long.MAX_VALUE;
        for (Signal signal : signals) {
            level = Math.min(level, signal.capacity() - signal.rule().level().of(nominal));
        }
        return level;
    }

    /** The signals that are met. Those that have caused an eviction stay met until the minimum is reclaimed. */
    int met(long usage, int reclaiming) {
        int met = 0;
        for (int i = 0; i < signals.size(); i++) {
            Rule rule = signals.get(i).rule();
            long extra = (reclaiming >> i & 1) == 0 ? 0 : rule.minimumReclaim().of(nominal);
            if (signals.get(i).available(usage) < rule.level().of(nominal) + extra) {
                met |= 1 << i;
            }
        }
        return met;
    }
}

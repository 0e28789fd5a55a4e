package io.towtank.core.scheduler;

import io.towtank.core.text.RejectionTally;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds feasible nodes, with upstream's sampling. As a list, it is those that the last search found. */
final class NodeSearch extends AbstractList<NodeInfo> {
    private static final int MIN_FEASIBLE_NODES = 100;
    private static final int MIN_FEASIBLE_PERCENTAGE = 5;

    private final Cluster cluster;
    private boolean explains;
    private int nextStart;

    private NodeInfo[] nodes = {};
    private int start;
    private int examined;
    private int found;
    private int rejectedAt;
    private @Nullable String error;

    private NodeInfo[] feasible = {};
    private int[] feasibleIndexes = {};
    private boolean hasIndexes;

    // Both are indexed by position in nodes. A rejector is the position of the filter that rejected the node.
    private @Nullable Rejection[] rejections = {};
    private int[] rejectors = {};

    NodeSearch(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Turns on the recording of every node's rejection, for a decision listener. */
    void explain(boolean value) {
        explains = value;
    }

    @Override
    public NodeInfo get(int index) {
        return feasible[Objects.checkIndex(index, found)];
    }

    @Override
    public int size() {
        return found;
    }

    /** The feasible nodes are the first {@link #size()} of these. */
    NodeInfo[] array() {
        return feasible;
    }

    /** The {@link NodeInfo#index()} of each of them. */
    int[] indexes() {
        for (int i = 0; !hasIndexes && i < found; i++) {
            feasibleIndexes[i] = feasible[i].index();
        }
        hasIndexes = true;
        return feasibleIndexes;
    }

    /** Upstream's message for the error that ended the last search. */
    @Nullable
    String error() {
        return error;
    }

    void run(PreparedFilters filters, Profile profile, CachedResults cached) {
        error = null;
        hasIndexes = false;
        Set<String> names = filters.nodeNames();
        if (filters.refusal() != null) {
            nodes = new NodeInfo[0];
        } else if (names == null) {
            nodes = cluster.order();
        } else {
            nodes = names.stream().map(cluster::node).filter(Objects::nonNull).toArray(NodeInfo[]::new);
        }
        if (feasible.length < nodes.length) {
            feasible = new NodeInfo[CachedResults.withHeadroom(nodes.length)];
            rejections = new Rejection[feasible.length];
            rejectors = new int[feasible.length];
            feasibleIndexes = new int[feasible.length];
        }
        start = nodes.length == 0 ? 0 : nextStart % nodes.length;
        int wanted = profile.score.isEmpty() ? 1 : numFeasibleNodesToFind(nodes.length, profile.config.percentage());
        boolean useCache = names == null
                && filters.localCount() > 0
                && cached.keepsFilters(filters.fingerprint(), cluster.indexLimit());
        boolean batched = !explains && filters.isRepeatable() && !cluster.hasNominations();
        if (batched) {
            filterInBatches(filters, (useCache && filters.isLocal()) ? cached : null, wanted);
        }
        if (!batched || found == 0) {
            filterEachNode(filters, useCache ? cached : null, wanted);
        }
        nextStart = (nextStart + examined) % cluster.size();
    }

    private static int numFeasibleNodesToFind(int nodes, int percentage) {
        int share = percentage > 0 ? percentage : Math.max(MIN_FEASIBLE_PERCENTAGE, 50 - nodes / 125);
        return Math.max(MIN_FEASIBLE_NODES, nodes * share / 100);
    }

    /**
     * Finds the same nodes as {@link #filterEachNode}, faster, by running one filter at a time and keeping no reasons.
     */
    private void filterInBatches(PreparedFilters filters, @Nullable CachedResults cached, int wanted) {
        found = 0;
        examined = 0;
        while (found < wanted && examined < nodes.length) {
            int position = (start + examined) % nodes.length;
            int batch = Math.min(wanted - found, nodes.length - Math.max(position, examined));
            System.arraycopy(nodes, position, feasible, found, batch);
            found = cached == null
                    ? filters.retain(feasible, found, found + batch)
                    : retainCached(filters, cached, position, found, found + batch);
            examined += batch;
        }
        hasIndexes = cached != null && found > 0;
    }

    /** The batch is a copy of the cluster's order from that position on. */
    private int retainCached(PreparedFilters filters, CachedResults cached, int position, int from, int to) {
        NodeInfo[] batch = feasible;
        int[] indexes = cluster.indexesInOrder();
        long[] versions = cluster.versionsByIndex();
        long[] filteredAt = cached.filteredAt;
        @Nullable Rejection[] verdicts = cached.rejections;
        int end = from;
        for (int i = from; i < to; i++) {
            int index = indexes[position + i - from];
            if (filteredAt[index] != versions[index]) {
                refresh(filters, cached, batch[i]);
            }
            if (verdicts[index] == null) {
                // A store into an array of objects costs more than this test.
                if (end != i) {
                    batch[end] = batch[i];
                }
                feasibleIndexes[end++] = index;
            }
        }
        return end;
    }

    private void filterEachNode(PreparedFilters filters, @Nullable CachedResults cached, int wanted) {
        NodeInfo[] all = nodes;
        NodeInfo[] passed = feasible;
        int count = 0;
        int seen = 0;
        for (int position = start; seen < all.length && count < wanted; seen++) {
            NodeInfo node = all[position];
            Rejection rejection = cached == null ? check(filters, node) : checkCached(filters, cached, node);
            if (rejection == null) {
                passed[count++] = node;
            } else if (rejection.isError()) {
                error = "running \"" + filters.owner(rejectedAt).name() + "\" filter plugin: " + rejection;
                break;
            }
            // Once a node has passed, only a listener will ask why others did not.
            if (count == 0 || explains) {
                rejections[position] = rejection;
                rejectors[position] = rejectedAt;
            }
            position = position + 1 == all.length ? 0 : position + 1;
        }
        found = count;
        examined = seen;
    }

    private @Nullable Rejection check(PreparedFilters filters, NodeInfo node) {
        Rejection rejection = filters.check(node);
        rejectedAt = filters.rejectedAt();
        return rejection;
    }

    private @Nullable Rejection checkCached(PreparedFilters filters, CachedResults cached, NodeInfo node) {
        boolean local = filters.isLocal();
        if (node.hasNominated() && (!local || node == filters.nominatedNode())) {
            return check(filters, node);
        }
        int index = node.index();
        if (cached.filteredAt[index] != node.version()) {
            refresh(filters, cached, node);
        }
        Rejection rejection = cached.rejections[index];
        if (rejection != null) {
            rejectedAt = cached.rejectedAt[index];
        } else if (!local) {
            rejection = filters.run(node, filters.localCount(), filters.count());
            rejectedAt = filters.rejectedAt();
        }
        return rejection;
    }

    private static void refresh(PreparedFilters filters, CachedResults cached, NodeInfo node) {
        int index = node.index();
        cached.rejections[index] = filters.isLocal() ? filters.check(node) : filters.run(node, 0, filters.localCount());
        cached.rejectedAt[index] = filters.rejectedAt();
        cached.filteredAt[index] = node.version();
    }

    /** Sums up a search that found nothing. */
    Diagnosis diagnose(PreparedFilters filters) {
        @Nullable Rejection[] byIndex = new Rejection[nodes.length == 0 ? 0 : cluster.indexLimit()];
        int[] byFilter = new int[filters.count()];
        RejectionTally tally = new RejectionTally();
        Map<PluginInstance, List<String>> named = new LinkedHashMap<>();
        for (int i = 0; i < nodes.length; i++) {
            Rejection rejection = Objects.requireNonNull(rejections[i]);
            byIndex[nodes[i].index()] = rejection;
            if (byFilter[rejectors[i]]++ < Diagnosis.NODES_NAMED) {
                named.computeIfAbsent(filters.owner(rejectors[i]), plugin -> new ArrayList<>())
                        .add(nodes[i].name());
            }
            tally.add(rejection.reasons(), 1);
        }
        Map<PluginInstance, Integer> refused = new LinkedHashMap<>();
        int unfiltered = cluster.size() - nodes.length;
        filters.preRejectors().forEach(plugin -> refused.put(plugin, unfiltered));
        for (int i = 0; i < byFilter.length; i++) {
            if (byFilter[i] > 0) {
                refused.merge(filters.owner(i), byFilter[i], Integer::sum);
            }
        }
        Rejection ruledOut = filters.ruledOut();
        tally.add(ruledOut.reasons(), unfiltered);
        String refusal = filters.refusal();
        String message =
                refusal != null ? RejectionTally.message(cluster.size(), refusal) : tally.message(cluster.size());
        return new Diagnosis(message, refused, named, byIndex, ruledOut, rejected(filters));
    }

    /** The nodes that the last search refused, if there is a listener. */
    Map<String, PluginRejection> rejected(PreparedFilters filters) {
        if (!explains) {
            return Map.of();
        }
        Map<String, PluginRejection> rejected = new TreeMap<>();
        for (int i = 0; i < examined; i++) {
            int position = (start + i) % nodes.length;
            Rejection rejection = rejections[position];
            if (rejection != null) {
                rejected.put(
                        nodes[position].name(),
                        new PluginRejection(filters.owner(rejectors[position]).name(), rejection.reasons()));
            }
        }
        return Collections.unmodifiableMap(rejected);
    }
}

package io.towtank.core.scheduler;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds feasible nodes, with upstream's sampling. The leading {@link BlockFilter}s sift a block of nodes at a time. The
 * other filters, and all filters on a node with nominated pods, are asked about one node after another.
 */
final class NodeSearch {
    private static final int MIN_FEASIBLE_NODES = 100;
    private static final int MIN_FEASIBLE_PERCENTAGE = 5;

    private final Cluster cluster;
    private final FeasibleNodes feasible;
    private boolean explains;
    private int nextStart;
    private boolean failedLast;
    private SearchOrder wholeCluster = new SearchOrder(new NodeInfo[0]);
    private @Nullable Diagnosis lastDiagnosis;

    // These describe the last search.
    private SearchOrder order = wholeCluster;
    private long searches;
    private int start;
    private int examined;
    private int sifting;
    private int rejectedAt;
    private @Nullable String error;

    // These are indexed by block, and hold for the search that reached the block last. A doubtful node has passed the
    // sifting, but has yet to be checked by itself.
    private long[] reachedBy = {};
    private long[] sifted = {};
    private long[] doubtful = {};
    private @Nullable Refusal[] refusals = {};

    NodeSearch(Cluster cluster) {
        this.cluster = cluster;
        feasible = new FeasibleNodes(cluster);
    }

    /** Turns on the recording of every node's rejection, for a decision listener. */
    void explain(boolean value) {
        explains = value;
    }

    FeasibleNodes feasible() {
        return feasible;
    }

    /** Upstream's message for the error that ended the last search. */
    @Nullable
    String error() {
        return error;
    }

    void run(PreparedFilters filters, Profile profile) {
        begin(filters);
        int size = order.size();
        int wanted = profile.score.isEmpty() ? 1 : numFeasibleNodesToFind(size, profile.config.percentage());
        if (failedLast && isHopeless(filters)) {
            examined = size;
        }
        for (int position = start; examined < size && feasible.size() < wanted && error == null; ) {
            int block = order.blockAt(position);
            long run = NodeSet.lowest(order.runFrom(position), size - examined);
            examineRun(filters, block, run, wanted - feasible.size());
            position += Long.bitCount(run);
            position = position == size ? 0 : position;
        }
        nextStart = (nextStart + examined) % cluster.size();
        failedLast = feasible.isEmpty();
    }

    /** Sifts all blocks until a node passes, which is quicker than following the order if none does. */
    private boolean isHopeless(PreparedFilters filters) {
        for (int block = 0; sifting > 0 && block < NodeSet.blocksFor(cluster.indexLimit()); block++) {
            reach(filters, block);
            if (sifted[block] != 0) {
                return false;
            }
        }
        return sifting > 0;
    }

    private void begin(PreparedFilters filters) {
        Set<String> names = filters.refusal() != null ? Set.of() : filters.nodeNames();
        if (names != null) {
            order = new SearchOrder(
                    names.stream().map(cluster::node).filter(Objects::nonNull).toArray(NodeInfo[]::new));
        } else {
            wholeCluster = wholeCluster.nodes == cluster.order() ? wholeCluster : new SearchOrder(cluster.order());
            order = wholeCluster;
        }
        int blocks = NodeSet.blocksFor(cluster.indexLimit());
        if (sifted.length < blocks) {
            reachedBy = new long[blocks];
            sifted = new long[blocks];
            doubtful = new long[blocks];
            refusals = new Refusal[blocks];
        }
        searches++;
        error = null;
        examined = 0;
        start = order.size() == 0 ? 0 : nextStart % order.size();
        sifting = explains || names != null ? 0 : filters.blockCount();
        feasible.reset();
    }

    private static int numFeasibleNodesToFind(int nodes, int percentage) {
        int share = percentage > 0 ? percentage : Math.max(MIN_FEASIBLE_PERCENTAGE, 50 - nodes / 125);
        return Math.max(MIN_FEASIBLE_NODES, nodes * share / 100);
    }

    private void examineRun(PreparedFilters filters, int block, long run, int wanted) {
        if (reachedBy[block] != searches) {
            reach(filters, block);
        }
        long passed = run & sifted[block];
        if ((passed & doubtful[block]) != 0) {
            passed = checkEach(filters, block, passed, wanted, keepsRefusals());
        }
        if (error != null) {
            examined += Long.bitCount(run & (Long.highestOneBit(passed) - 1));
            return;
        }
        passed = NodeSet.lowest(passed, wanted);
        if (passed != 0) {
            feasible.addRun(block, passed);
        }
        examined += Long.bitCount(Long.bitCount(passed) < wanted ? run : run & (2 * Long.highestOneBit(passed) - 1));
    }

    /** A block with doubtful nodes is checked whole and remembered, if nothing outside it bears on the result. */
    private void reach(PreparedFilters filters, int block) {
        reachedBy[block] = searches;
        long nominated = cluster.nominatedIn(block);
        NodeInfo own = filters.nominatedNode();
        boolean cacheable = (nominated != 0 || sifting < filters.count())
                && filters.isLocal()
                && !explains
                && (own == null || NodeSet.blockOf(own.index()) != block);
        CachedResults cached = cacheable ? filters.cachedResults() : null;
        CachedResults.Block known = cached == null ? null : cached.blocks[block];
        if (known != null && known.version() == cluster.versionOf(block)) {
            sifted[block] = known.passed();
            refusals[block] = known.refusals();
            doubtful[block] = 0;
            return;
        }
        refusals[block] = null;
        long plain = cluster.nodesIn(block) & ~nominated;
        sifted[block] =
                nominated | filters.sift(block, plain, sifting, cached != null || keepsRefusals() ? refusals : null);
        doubtful[block] = sifting < filters.count() ? -1 : nominated;
        if (cached != null) {
            sifted[block] = checkEach(filters, block, sifted[block], NodeSet.BLOCK_SIZE, true);
            doubtful[block] = 0;
            cached.blocks[block] = new CachedResults.Block(cluster.versionOf(block), sifted[block], refusals[block]);
        }
    }

    /** Once a node has passed, only a listener will ask why others did not. */
    private boolean keepsRefusals() {
        return explains || feasible.isEmpty();
    }

    /** Drops the doubtful candidates that fail, until enough have passed. After an error it returns just that node. */
    private long checkEach(PreparedFilters filters, int block, long candidates, int wanted, boolean keepsRefusals) {
        long passed = candidates;
        for (long rest = candidates & doubtful[block]; rest != 0; rest &= rest - 1) {
            long bit = Long.lowestOneBit(rest);
            if (Long.bitCount(passed & (bit - 1)) >= wanted) {
                break;
            }
            Rejection rejection = check(filters, NodeSet.first(block, rest));
            if (rejection != null && rejection.isError()) {
                error = "running \"" + filters.owner(rejectedAt).name() + "\" filter plugin: " + rejection;
                return bit;
            } else if (rejection != null) {
                passed &= ~bit;
                if (keepsRefusals) {
                    refusals[block] = Refusal.add(refusals[block], bit, rejection, rejectedAt);
                }
            }
        }
        return passed;
    }

    private @Nullable Rejection check(PreparedFilters filters, int index) {
        NodeInfo node = cluster.nodeAt(index);
        boolean nominated = node.hasNominated();
        boolean cacheable =
                nominated ? filters.isLocal() && node != filters.nominatedNode() : filters.localCount() > sifting;
        CachedResults cached = cacheable ? filters.cachedResults() : null;
        Rejection rejection;
        if (cached == null) {
            rejection = nominated ? filters.check(node) : filters.run(node, sifting, filters.count());
        } else {
            if (cached.versions[index] != node.version()) {
                cached.rejections[index] = nominated ? filters.check(node) : filters.run(node, 0, filters.localCount());
                cached.values[index] = filters.rejectedAt();
                cached.versions[index] = node.version();
            }
            if (cached.rejections[index] != null) {
                rejectedAt = (int) cached.values[index];
                return cached.rejections[index];
            }
            rejection = filters.run(node, filters.localCount(), filters.count());
        }
        rejectedAt = filters.rejectedAt();
        return rejection;
    }

    /** Sums up a search that found nothing. */
    Diagnosis diagnose(PreparedFilters filters) {
        for (int block = 0; block < refusals.length; block++) {
            refusals[block] = reachedBy[block] == searches ? refusals[block] : null;
        }
        if (explains || lastDiagnosis == null || !lastDiagnosis.describes(filters, order, refusals)) {
            lastDiagnosis = new Diagnosis(filters, order, refusals.clone(), rejected(filters));
        }
        return lastDiagnosis;
    }

    /** The nodes that the last search refused, if there is a listener. */
    Map<String, PluginRejection> rejected(PreparedFilters filters) {
        if (!explains) {
            return Map.of();
        }
        Map<String, PluginRejection> rejected = new TreeMap<>();
        for (int i = 0; i < examined; i++) {
            NodeInfo node = order.nodes[(start + i) % order.size()];
            Refusal refusal = Refusal.find(refusals, node.index());
            if (refusal != null) {
                rejected.put(
                        node.name(),
                        new PluginRejection(
                                filters.owner(refusal.filter()).name(),
                                refusal.rejection().reasons()));
            }
        }
        return Collections.unmodifiableMap(rejected);
    }
}

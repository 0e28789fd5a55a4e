package io.towtank.core.scheduler;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;

/** The nodes that a search has found, in its order. They are kept as subsets of blocks, and listed only on demand. */
final class FeasibleNodes extends AbstractList<NodeInfo> {
    private final Cluster cluster;
    private int[] blocks = new int[16];
    private long[] runs = new long[blocks.length];
    private int runCount;
    private int size;

    private int[] indexes = {};
    private int listed;
    private int listedRuns;

    FeasibleNodes(Cluster cluster) {
        this.cluster = cluster;
    }

    void reset() {
        runCount = 0;
        size = 0;
        listed = 0;
        listedRuns = 0;
    }

    void addRun(int block, long nodes) {
        if (runCount == runs.length) {
            blocks = Arrays.copyOf(blocks, 2 * runCount);
            runs = Arrays.copyOf(runs, 2 * runCount);
        }
        blocks[runCount] = block;
        runs[runCount++] = nodes;
        size += Long.bitCount(nodes);
    }

    int runCount() {
        return runCount;
    }

    int blockOf(int run) {
        return blocks[run];
    }

    long nodesOf(int run) {
        return runs[run];
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public NodeInfo get(int position) {
        return cluster.nodeAt(indexAt(position));
    }

    int indexAt(int position) {
        Objects.checkIndex(position, size);
        if (indexes.length < size) {
            indexes = new int[CachedResults.withHeadroom(size)];
        }
        for (; listed <= position; listedRuns++) {
            for (long rest = runs[listedRuns]; rest != 0; rest &= rest - 1) {
                indexes[listed++] = NodeSet.first(blocks[listedRuns], rest);
            }
        }
        return indexes[position];
    }
}

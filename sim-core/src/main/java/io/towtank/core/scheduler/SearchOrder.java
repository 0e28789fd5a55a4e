package io.towtank.core.scheduler;

/** A list of nodes, cut into runs that can be filtered at once: in a run, the nodes are of one block, and ascend. */
final class SearchOrder {
    final NodeInfo[] nodes;

    private final int[] blocks;
    private final long[] runs;

    SearchOrder(NodeInfo[] nodes) {
        this.nodes = nodes;
        blocks = new int[nodes.length];
        runs = new long[nodes.length];
        int next = -1;
        for (int position = nodes.length - 1; position >= 0; position--) {
            int index = nodes[position].index();
            blocks[position] = NodeSet.blockOf(index);
            boolean runGoesOn = index < next && blocks[position] == blocks[position + 1];
            runs[position] = 1L << index | (runGoesOn ? runs[position + 1] : 0);
            next = index;
        }
    }

    int size() {
        return nodes.length;
    }

    int blockAt(int position) {
        return blocks[position];
    }

    /** The nodes from that position to the end of its run. */
    long runFrom(int position) {
        return runs[position];
    }
}

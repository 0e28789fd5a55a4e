package io.towtank.core.scheduler;

import io.towtank.core.engine.Rng;

/** Divides the feasible nodes into groups that no score can tell apart. The first node of each is scored for all. */
final class PeerGroups {
    private int[] firsts = {};
    private long[] members = {};
    private int size;

    // Splitting writes to these, and then swaps them with the others.
    private int[] nextFirsts = {};
    private long[] nextMembers = {};

    /** This is empty between calls. */
    private long[] byBlock = {};

    int size() {
        return size;
    }

    /** The index of each group's first node. */
    int[] firsts() {
        return firsts;
    }

    /** Makes each node a group of its own, in the order of the search. */
    void ofEachNode(FeasibleNodes feasible, Cluster cluster) {
        makeRoom(feasible, cluster);
        for (int run = 0; run < feasible.runCount(); run++) {
            for (long rest = feasible.nodesOf(run); rest != 0; rest &= rest - 1) {
                firsts[size] = NodeSet.first(feasible.blockOf(run), rest);
                members[size++] = Long.lowestOneBit(rest);
            }
        }
    }

    void ofEachBlock(FeasibleNodes feasible, Cluster cluster) {
        makeRoom(feasible, cluster);
        for (int run = 0; run < feasible.runCount(); run++) {
            byBlock[feasible.blockOf(run)] |= feasible.nodesOf(run);
        }
        for (int run = 0; run < feasible.runCount(); run++) {
            int block = feasible.blockOf(run);
            if (byBlock[block] != 0) {
                firsts[size] = NodeSet.first(block, byBlock[block]);
                members[size++] = byBlock[block];
                byBlock[block] = 0;
            }
        }
    }

    private void makeRoom(FeasibleNodes feasible, Cluster cluster) {
        size = 0;
        if (firsts.length < feasible.size()) {
            firsts = new int[CachedResults.withHeadroom(feasible.size())];
            members = new long[firsts.length];
            nextFirsts = new int[firsts.length];
            nextMembers = new long[firsts.length];
        }
        if (byBlock.length < NodeSet.blocksFor(cluster.indexLimit())) {
            byBlock = new long[NodeSet.blocksFor(cluster.indexLimit())];
        }
    }

    void split(Peers peers) {
        int[] newFirsts = nextFirsts;
        long[] newMembers = nextMembers;
        int count = 0;
        for (int group = 0; group < size; group++) {
            int block = NodeSet.blockOf(firsts[group]);
            long loners = Long.bitCount(members[group]) == 1 ? members[group] : members[group] & peers.lonersIn(block);
            for (long rest = loners; rest != 0; rest &= rest - 1) {
                newFirsts[count] = NodeSet.first(block, rest);
                newMembers[count++] = Long.lowestOneBit(rest);
            }
            for (long rest = members[group] & ~loners; rest != 0; count++) {
                int first = NodeSet.first(block, rest);
                long same = rest & (peers.peersOf(first) | Long.lowestOneBit(rest));
                newFirsts[count] = first;
                newMembers[count] = same;
                rest &= ~same;
            }
        }
        nextFirsts = firsts;
        nextMembers = members;
        firsts = newFirsts;
        members = newMembers;
        size = count;
    }

    /** Draws among the nodes of the groups with the highest total, in the order of the search. Returns its index. */
    int drawBest(long[] totals, FeasibleNodes feasible, Rng random) {
        long best = 0;
        for (int group = 0; group < size; group++) {
            best = Math.max(best, totals[group]);
        }
        int ties = 0;
        for (int group = 0; group < size; group++) {
            if (totals[group] == best) {
                byBlock[NodeSet.blockOf(firsts[group])] |= members[group];
                ties += Long.bitCount(members[group]);
            }
        }
        int toSkip = ties == 1 ? 0 : random.nextInt(ties);
        int chosen = -1;
        for (int run = 0; run < feasible.runCount(); run++) {
            int block = feasible.blockOf(run);
            long tied = byBlock[block] & feasible.nodesOf(run);
            byBlock[block] &= ~tied;
            if (toSkip >= 0 && toSkip < Long.bitCount(tied)) {
                chosen = NodeSet.first(block, tied & ~NodeSet.lowest(tied, toSkip));
            }
            toSkip -= Long.bitCount(tied);
        }
        return chosen;
    }
}

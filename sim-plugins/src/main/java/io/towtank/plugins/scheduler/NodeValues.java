package io.towtank.plugins.scheduler;

import io.towtank.core.scheduler.NodeSet;
import io.towtank.core.scheduler.Peers;
import java.util.Arrays;

/** A number for each node. It finds the nodes of a block that have the same number. */
final class NodeValues implements Peers {
    private int[] values = {};
    private long[] peers = {};
    private boolean[] hasPeers = {};

    /** Returns 0 until it is set. */
    int get(int index) {
        return index < values.length ? values[index] : 0;
    }

    void set(int index, int value) {
        makeRoomFor(index);
        hasPeers[NodeSet.blockOf(index)] &= values[index] == value;
        values[index] = value;
    }

    @Override
    public long peersOf(int index) {
        int block = NodeSet.blockOf(index);
        if (block >= hasPeers.length || !hasPeers[block]) {
            makeRoomFor(index);
            findPeers(block);
        }
        return peers[index];
    }

    private void findPeers(int block) {
        if (peers.length < values.length) {
            peers = Arrays.copyOf(peers, values.length);
        }
        for (long left = -1; left != 0; ) {
            int value = values[NodeSet.first(block, left)];
            long same = 0;
            for (long rest = left; rest != 0; rest &= rest - 1) {
                same |= values[NodeSet.first(block, rest)] == value ? Long.lowestOneBit(rest) : 0;
            }
            for (long rest = same; rest != 0; rest &= rest - 1) {
                peers[NodeSet.first(block, rest)] = same;
            }
            left &= ~same;
        }
        hasPeers[block] = true;
    }

    private void makeRoomFor(int index) {
        if (index >= values.length) {
            hasPeers = Arrays.copyOf(hasPeers, NodeSet.blocksFor(index + 1 + index / 2));
            values = Arrays.copyOf(values, hasPeers.length * NodeSet.BLOCK_SIZE);
        }
    }
}

package io.towtank.core.scheduler;

import java.util.Arrays;

/**
 * A set of nodes, by their {@link NodeInfo#index()}. Each 64 consecutive indexes are a block, and a {@code long} holds
 * any subset of a block: the node's bit is {@code 1L << index}.
 */
public final class NodeSet {
    public static final int BLOCK_SIZE = Long.SIZE;

    private long[] blocks = {};

    public static int blockOf(int index) {
        return index >>> 6;
    }

    /** The number of blocks that hold the indexes below the limit. */
    public static int blocksFor(int indexLimit) {
        return blockOf(indexLimit + BLOCK_SIZE - 1);
    }

    /** The lowest index among those nodes of the block. */
    public static int first(int block, long nodes) {
        return block * BLOCK_SIZE + Long.numberOfTrailingZeros(nodes);
    }

    /** Returns the nodes if the one with that index is among them, and otherwise the rest of the block. */
    public static long sideOf(int index, long nodes) {
        return (nodes & 1L << index) != 0 ? nodes : ~nodes;
    }

    public long inBlock(int block) {
        return block < blocks.length ? blocks[block] : 0;
    }

    public boolean contains(int index) {
        return (inBlock(blockOf(index)) & 1L << index) != 0;
    }

    /** The nodes of that one's block that are in this set if it is, and outside if it is not. */
    public long sideOf(int index) {
        return sideOf(index, inBlock(blockOf(index)));
    }

    public void set(int index, boolean contained) {
        int block = blockOf(index);
        setBlock(block, contained ? inBlock(block) | 1L << index : inBlock(block) & ~(1L << index));
    }

    public void setBlock(int block, long nodes) {
        if (block >= blocks.length) {
            blocks = Arrays.copyOf(blocks, Math.max(block + 1, 2 * blocks.length));
        }
        blocks[block] = nodes;
    }

    public int size() {
        int size = 0;
        for (long nodes : blocks) {
            size += Long.bitCount(nodes);
        }
        return size;
    }

    /** The first {@code count} of those nodes of a block. */
    static long lowest(long nodes, int count) {
        if (Long.bitCount(nodes) <= count) {
            return nodes;
        }
        long rest = nodes;
        for (int i = 0; i < count; i++) {
            rest &= rest - 1;
        }
        return nodes & ~rest;
    }
}

package io.towtank.core.scheduler;

/**
 * Tells which nodes a filter or a score cannot tell apart, so that one of them is judged for all. It is only for speed.
 * The scheduler never asks during a dry run.
 */
@FunctionalInterface
public interface Peers {
    /**
     * The nodes of that one's {@linkplain NodeSet block} that are sure to get the same answer as it does. Some may be
     * left out, and bits that stand for no node are ignored.
     */
    long peersOf(int index);

    /** Nodes of the block that have no peer, and so need not be asked about. Some or all may be left out. */
    default long lonersIn(int block) {
        return 0;
    }
}

package io.towtank.plugins.scheduler;

import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.Cluster;
import io.towtank.core.scheduler.ClusterIndex;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.NodeSet;
import io.towtank.core.scheduler.Peers;
import java.util.Arrays;

/**
 * The CPU, memory and pod slots of all nodes in one array, a row for each, so that filters and scores read them without
 * visiting the nodes. Nodes are peers if they have the same CPU and memory, and the same amounts of them in use.
 */
final class ResourceTable implements ClusterIndex, Peers {
    // These are the columns. Peers are equal in all before FREE_PODS.
    static final int FREE_CPU = 0;
    static final int FREE_MEMORY = 1;
    static final int ALLOCATABLE_CPU = 2;
    static final int ALLOCATABLE_MEMORY = 3;
    static final int SCORED_CPU = 4;
    static final int SCORED_MEMORY = 5;
    static final int FREE_PODS = 6;
    private static final int WIDTH = 8;

    private final Cluster cluster;
    private long[] rows = {};
    private boolean keepsScoredRequests;

    // Each has a row for each block: no node of the block has less, or more. A scan of a column makes its bounds exact.
    private long[] least = {};
    private long[] most = {};

    // Each block has 64 slots for groups of peers. A node that has changed is in no group until its block is asked
    // about.
    private long[] groups = {};
    private int[] groupOf = {};
    private long[] usedSlots = {};
    private long[] ungrouped = {};
    private long[] loners = {};

    private ResourceTable(Cluster cluster) {
        this.cluster = cluster;
    }

    static ResourceTable of(Cluster cluster) {
        return cluster.index(ResourceTable.class, ResourceTable::new);
    }

    long get(int index, int column) {
        return rows[index * WIDTH + column];
    }

    /** The sum of the node's {@link ScoredRequests}. */
    long scored(NodeInfo node, String resource) {
        return switch (resource) {
            case Resources.CPU -> get(node.index(), SCORED_CPU);
            case Resources.MEMORY -> get(node.index(), SCORED_MEMORY);
            default -> node.requested(resource);
        };
    }

    NodeInfo nodeAt(int index) {
        return cluster.nodeAt(index);
    }

    /** The nodes of the block that have less than that in the column. */
    long below(int block, int column, long amount) {
        int cell = block * WIDTH + column;
        return amount <= least[cell] ? 0 : amount > most[cell] ? -1 : scan(block, column, amount);
    }

    private long scan(int block, int column, long amount) {
        long below = 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (long rest = cluster.nodesIn(block); rest != 0; rest &= rest - 1) {
            long value = get(NodeSet.first(block, rest), column);
            below |= value < amount ? Long.lowestOneBit(rest) : 0;
            min = Math.min(min, value);
            max = Math.max(max, value);
        }
        least[block * WIDTH + column] = min;
        most[block * WIDTH + column] = max;
        return below;
    }

    @Override
    public long peersOf(int index) {
        int block = NodeSet.blockOf(index);
        if (ungrouped[block] != 0) {
            regroup(block);
        }
        return groups[groupOf[index]];
    }

    @Override
    public long lonersIn(int block) {
        if (ungrouped[block] != 0) {
            regroup(block);
        }
        return loners[block];
    }

    private void regroup(int block) {
        for (long rest = ungrouped[block]; rest != 0; rest &= rest - 1) {
            int index = NodeSet.first(block, rest);
            long slots = usedSlots[block];
            while (slots != 0 && !arePeers(index, NodeSet.first(block, groups[NodeSet.first(block, slots)]))) {
                slots &= slots - 1;
            }
            int group = NodeSet.first(block, slots != 0 ? slots : ~usedSlots[block]);
            usedSlots[block] |= 1L << group;
            groups[group] |= 1L << index;
            groupOf[index] = group;
            loners[block] = slots == 0 ? loners[block] | 1L << index : loners[block] & ~groups[group];
        }
        ungrouped[block] = 0;
    }

    private boolean arePeers(int one, int other) {
        for (int column = 0; column < FREE_PODS; column++) {
            if (get(one, column) != get(other, column)) {
                return false;
            }
        }
        return true;
    }

    private void leaveGroup(int index) {
        int group = groupOf[index];
        if (group >= 0) {
            groupOf[index] = -1;
            groups[group] &= ~(1L << index);
            loners[NodeSet.blockOf(index)] |= Long.bitCount(groups[group]) == 1 ? groups[group] : 0;
            usedSlots[NodeSet.blockOf(index)] &= groups[group] == 0 ? ~(1L << group) : -1;
        }
    }

    @Override
    public void nodeAdded(NodeInfo node) {
        int index = node.index();
        if (index >= groupOf.length) {
            int blocks = 2 * NodeSet.blockOf(index) + 1;
            rows = Arrays.copyOf(rows, blocks * NodeSet.BLOCK_SIZE * WIDTH);
            least = Arrays.copyOf(least, blocks * WIDTH);
            most = Arrays.copyOf(most, blocks * WIDTH);
            groups = Arrays.copyOf(groups, blocks * NodeSet.BLOCK_SIZE);
            groupOf = Arrays.copyOf(groupOf, blocks * NodeSet.BLOCK_SIZE);
            usedSlots = Arrays.copyOf(usedSlots, blocks);
            ungrouped = Arrays.copyOf(ungrouped, blocks);
            loners = Arrays.copyOf(loners, blocks);
        }
        groupOf[index] = -1;
        set(index, ALLOCATABLE_CPU, node.allocatableCpu());
        set(index, ALLOCATABLE_MEMORY, node.allocatableMemory());
        update(node);
    }

    @Override
    public void nodeRemoved(NodeInfo node) {
        leaveGroup(node.index());
        ungrouped[NodeSet.blockOf(node.index())] &= ~(1L << node.index());
    }

    @Override
    public boolean countsAlike(Node before, Node after) {
        return before.allocatable().equals(after.allocatable());
    }

    @Override
    public void podAdded(Pod pod, NodeInfo node) {
        count(pod, node, 1);
    }

    @Override
    public void podRemoved(Pod pod, NodeInfo node) {
        count(pod, node, -1);
    }

    @Override
    public boolean servesNodeFilters() {
        return false;
    }

    /** Fills the scored columns, which a cluster that is never scored does without. */
    void keepScoredRequests() {
        if (!keepsScoredRequests) {
            keepsScoredRequests = true;
            for (NodeInfo node : cluster.nodes()) {
                for (int i = 0; i < node.podCount(); i++) {
                    count(node.pods().get(i), node, 1);
                }
            }
        }
    }

    private void count(Pod pod, NodeInfo node, int sign) {
        Resources amounts = keepsScoredRequests ? ScoredRequests.ofPlaced(pod.spec()) : Resources.NONE;
        rows[node.index() * WIDTH + SCORED_CPU] += sign * amounts.cpu();
        rows[node.index() * WIDTH + SCORED_MEMORY] += sign * amounts.memory();
        update(node);
    }

    private void update(NodeInfo node) {
        int index = node.index();
        set(index, FREE_CPU, node.allocatableCpu() - node.requestedCpu());
        set(index, FREE_MEMORY, node.allocatableMemory() - node.requestedMemory());
        set(index, FREE_PODS, node.allocatablePods() - node.podCount());
        leaveGroup(index);
        ungrouped[NodeSet.blockOf(index)] |= 1L << index;
    }

    private void set(int index, int column, long value) {
        int cell = NodeSet.blockOf(index) * WIDTH + column;
        rows[index * WIDTH + column] = value;
        least[cell] = Math.min(least[cell], value);
        most[cell] = Math.max(most[cell], value);
    }
}

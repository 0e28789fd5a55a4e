package io.towtank.plugins.scheduler;

import io.towtank.core.engine.Rng;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.BlockFilter;
import io.towtank.core.scheduler.NodeFilter;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.NodeSet;
import io.towtank.core.scheduler.Rejection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** NodeResourcesFit's filter. It caches one rejection for each combination of insufficient resources. */
final class ResourceFilter {
    /** Nearly every pod requests these. They are in the order in which upstream lists its reasons. */
    static final List<String> COMMON = List.of(Resources.PODS, Resources.CPU, Resources.MEMORY);

    // A node's shortage is a set of these flags, so that filtering allocates nothing. Flag i is that of COMMON.get(i).
    private static final int NO_SHORTAGE = 0;
    private static final int TOO_MANY_PODS = 1;
    private static final int INSUFFICIENT_CPU = 1 << 1;
    private static final int INSUFFICIENT_MEMORY = 1 << 2;
    /** A request exceeds the node's allocatable, so preemption cannot help. */
    private static final int UNRESOLVABLE = 1 << 3;

    private static final int FLAG_COUNT = 4;

    private final @Nullable Rejection[] rejectionByFlags = new Rejection[1 << FLAG_COUNT];

    private final ResourceTable table;

    ResourceFilter(ResourceTable table) {
        this.table = table;
    }

    NodeFilter filter(Resources requests, List<String> otherResources) {
        return otherResources.isEmpty()
                ? new CpuAndMemory(requests.cpu(), requests.memory())
                : new WithOtherResources(requests, otherResources);
    }

    private final class CpuAndMemory implements BlockFilter {
        private final long cpu;
        private final long memory;

        CpuAndMemory(long cpu, long memory) {
            this.cpu = cpu;
            this.memory = memory;
        }

        @Override
        public @Nullable Rejection check(NodeInfo node) {
            int shortage = shortageOn(node, cpu, memory);
            return shortage == NO_SHORTAGE ? null : rejection(shortage);
        }

        @Override
        public long peersOf(int index) {
            return NodeSet.sideOf(index, table.below(NodeSet.blockOf(index), ResourceTable.FREE_PODS, 1))
                    & peersOf(index, cpu, ResourceTable.FREE_CPU, ResourceTable.ALLOCATABLE_CPU)
                    & peersOf(index, memory, ResourceTable.FREE_MEMORY, ResourceTable.ALLOCATABLE_MEMORY);
        }

        private long peersOf(int index, long request, int free, int allocatable) {
            int block = NodeSet.blockOf(index);
            long lacking = request > 0 ? table.below(block, free, request) : 0;
            return (lacking & 1L << index) == 0
                    ? ~lacking
                    : lacking & NodeSet.sideOf(index, table.below(block, allocatable, request));
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof CpuAndMemory that && cpu == that.cpu && memory == that.memory;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(Rng.mix(cpu) + memory);
        }
    }

    /** A resource that the pod does not request is never insufficient, even on an overcommitted node. */
    private static int shortageOn(NodeInfo node, long cpu, long memory) {
        int shortage = node.podCount() >= node.allocatablePods() ? TOO_MANY_PODS : NO_SHORTAGE;
        if (cpu > 0 && cpu > node.allocatableCpu() - node.requestedCpu()) {
            shortage |= cpu > node.allocatableCpu() ? INSUFFICIENT_CPU | UNRESOLVABLE : INSUFFICIENT_CPU;
        }
        if (memory > 0 && memory > node.allocatableMemory() - node.requestedMemory()) {
            shortage |= memory > node.allocatableMemory() ? INSUFFICIENT_MEMORY | UNRESOLVABLE : INSUFFICIENT_MEMORY;
        }
        return shortage;
    }

    private Rejection rejection(int shortage) {
        Rejection rejection = rejectionByFlags[shortage];
        if (rejection == null) {
            rejection = createRejection(shortage, List.of());
            rejectionByFlags[shortage] = rejection;
        }
        return rejection;
    }

    private static Rejection createRejection(int shortage, List<String> otherResources) {
        List<String> reasons = new ArrayList<>();
        for (int i = 0; i < COMMON.size(); i++) {
            if ((shortage & (1 << i)) != 0) {
                reasons.add((1 << i) == TOO_MANY_PODS ? "Too many pods" : "Insufficient " + COMMON.get(i));
            }
        }
        otherResources.forEach(name -> reasons.add("Insufficient " + name));
        String[] all = reasons.toArray(new String[0]);
        return (shortage & UNRESOLVABLE) != 0 ? Rejection.unresolvable(all) : Rejection.of(all);
    }

    /** The filter for a pod that also requests storage, GPUs or the like. */
    private static final class WithOtherResources implements NodeFilter {

        private final Resources requests;
        private final List<String> names;
        private final long[] amounts;
        // This holds the flags, followed by one bit for each of the names.
        private final BitSet shortage = new BitSet();
        private final Map<BitSet, Rejection> rejections = new HashMap<>();

        WithOtherResources(Resources requests, List<String> names) {
            this.requests = requests;
            this.names = names;
            amounts = new long[names.size()];
            Arrays.setAll(amounts, i -> requests.get(names.get(i)));
        }

        @Override
        public @Nullable Rejection check(NodeInfo node) {
            int flags = shortageOn(node, requests.cpu(), requests.memory());
            shortage.clear();
            for (int i = 0; i < amounts.length; i++) {
                long allocatable = node.allocatable(names.get(i));
                if (amounts[i] > allocatable - node.requested(names.get(i))) {
                    shortage.set(FLAG_COUNT + i);
                    flags |= amounts[i] > allocatable ? UNRESOLVABLE : 0;
                }
            }
            for (int rest = flags; rest != 0; rest &= rest - 1) {
                shortage.set(Integer.numberOfTrailingZeros(rest));
            }
            if (shortage.isEmpty()) {
                return null;
            }
            Rejection rejection = rejections.get(shortage);
            if (rejection == null) {
                rejection = createRejection(
                        flags,
                        shortage.stream()
                                .filter(bit -> bit >= FLAG_COUNT)
                                .mapToObj(bit -> names.get(bit - FLAG_COUNT))
                                .toList());
                rejections.put((BitSet) shortage.clone(), rejection);
            }
            return rejection;
        }
    }
}

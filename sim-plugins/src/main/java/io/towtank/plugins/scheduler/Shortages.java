package io.towtank.plugins.scheduler;

import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.NodeFilter;
import io.towtank.core.scheduler.NodeInfo;
import io.towtank.core.scheduler.Rejection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** NodeResourcesFit's filter. It words each combination of lacking resources once. */
final class Shortages {
    /** The resources that nearly every pod requests, in the order of their reasons and of their bits. */
    static final List<String> COMMON = List.of(Resources.PODS, Resources.CPU, Resources.MEMORY);

    private static final int NEVER_FITS = 8;

    private final @Nullable Rejection[] common = new Rejection[2 * NEVER_FITS];

    NodeFilter filter(Resources requests, List<String> further) {
        long cpu = requests.cpu();
        long memory = requests.memory();
        if (further.isEmpty()) {
            return new NodeFilter() {
                @Override
                public @Nullable Rejection check(NodeInfo node) {
                    int lacking = lacking(node, cpu, memory);
                    return lacking == 0 ? null : rejection(lacking);
                }

                @Override
                public int retain(NodeInfo[] nodes, int from, int to) {
                    // Most often all pass, and none has to move.
                    int end = from;
                    while (end < to && lacking(nodes[end], cpu, memory) == 0) {
                        end++;
                    }
                    for (int i = end + 1; i < to; i++) {
                        if (lacking(nodes[i], cpu, memory) == 0) {
                            nodes[end++] = nodes[i];
                        }
                    }
                    return end;
                }
            };
        }
        return new Further(requests, further);
    }

    /** A resource that the pod does not request is never lacking, even on an overcommitted node. */
    private static int lacking(NodeInfo node, long cpu, long memory) {
        int lacking = node.podCount() >= node.allocatablePods() ? 1 : 0;
        if (cpu > 0 && cpu > node.allocatableCpu() - node.requestedCpu()) {
            lacking |= cpu > node.allocatableCpu() ? 2 | NEVER_FITS : 2;
        }
        if (memory > 0 && memory > node.allocatableMemory() - node.requestedMemory()) {
            lacking |= memory > node.allocatableMemory() ? 4 | NEVER_FITS : 4;
        }
        return lacking;
    }

    private Rejection rejection(int lacking) {
        Rejection rejection = common[lacking];
        if (rejection == null) {
            rejection = word(lacking, List.of());
            common[lacking] = rejection;
        }
        return rejection;
    }

    private static Rejection word(int lacking, List<String> further) {
        List<String> reasons = new ArrayList<>();
        for (int i = 0; i < COMMON.size(); i++) {
            if ((lacking & (1 << i)) != 0) {
                reasons.add(i == 0 ? "Too many pods" : "Insufficient " + COMMON.get(i));
            }
        }
        further.forEach(name -> reasons.add("Insufficient " + name));
        String[] all = reasons.toArray(new String[0]);
        return (lacking & NEVER_FITS) != 0 ? Rejection.unresolvable(all) : Rejection.of(all);
    }

    /** The filter for a pod that also requests storage, GPUs or the like. */
    private static final class Further implements NodeFilter {
        private static final int FIRST_BIT = 4;

        private final Resources requests;
        private final List<String> names;
        private final long[] amounts;
        private final BitSet lacking = new BitSet();
        private final Map<BitSet, Rejection> worded = new HashMap<>();

        Further(Resources requests, List<String> names) {
            this.requests = requests;
            this.names = names;
            amounts = new long[names.size()];
            Arrays.setAll(amounts, i -> requests.get(names.get(i)));
        }

        @Override
        public @Nullable Rejection check(NodeInfo node) {
            int bits = lacking(node, requests.cpu(), requests.memory());
            lacking.clear();
            for (int i = 0; i < amounts.length; i++) {
                long allocatable = node.allocatable(names.get(i));
                if (amounts[i] > allocatable - node.requested(names.get(i))) {
                    lacking.set(FIRST_BIT + i);
                    bits |= amounts[i] > allocatable ? NEVER_FITS : 0;
                }
            }
            for (int rest = bits; rest != 0; rest &= rest - 1) {
                lacking.set(Integer.numberOfTrailingZeros(rest));
            }
            if (lacking.isEmpty()) {
                return null;
            }
            Rejection rejection = worded.get(lacking);
            if (rejection == null) {
                rejection = word(
                        bits,
                        lacking.stream()
                                .filter(bit -> bit >= FIRST_BIT)
                                .mapToObj(bit -> names.get(bit - FIRST_BIT))
                                .toList());
                worded.put((BitSet) lacking.clone(), rejection);
            }
            return rejection;
        }
    }
}

package io.towtank.core.scheduler;

import io.towtank.core.text.RejectionTally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Explains why a pod fits no node. Pods that the same nodes refused for the same reasons share one. */
final class Diagnosis {
    private static final int NODES_NAMED = 3;

    private final SearchOrder order;
    private final @Nullable Refusal[] refusals;
    private final PluginInstance[] owners;
    private final String reasons;
    private final String message;
    private final List<PluginInstance> rejectors;
    private final Supplier<String> summary;
    private final Rejection ruledOut;
    private final Map<String, PluginRejection> rejected;
    private final NodeSet resolvable = new NodeSet();
    private final int resolvableCount;

    Diagnosis(
            PreparedFilters filters,
            SearchOrder order,
            @Nullable Refusal[] refusals,
            Map<String, PluginRejection> rejected) {
        this.order = order;
        this.refusals = refusals;
        this.rejected = rejected;
        owners = filters.owners();
        ruledOut = filters.ruledOut();
        int clusterSize = filters.cluster().size();
        int unfiltered = clusterSize - order.size();
        RejectionTally tally = new RejectionTally();
        tally.add(ruledOut.reasons(), unfiltered);
        int[] byFilter = new int[filters.count()];
        for (int block = refusals.length - 1; block >= 0; block--) {
            for (Refusal each = refusals[block]; each != null; each = each.next()) {
                byFilter[each.filter()] += Long.bitCount(each.nodes());
                tally.add(each.rejection().reasons(), Long.bitCount(each.nodes()));
                if (each.rejection().isResolvable()) {
                    resolvable.setBlock(block, resolvable.inBlock(block) | each.nodes());
                }
            }
        }
        resolvableCount = resolvable.size();
        Map<PluginInstance, Integer> refused = new LinkedHashMap<>();
        Map<PluginInstance, List<String>> named = new LinkedHashMap<>();
        filters.preRejectors().forEach(plugin -> refused.put(plugin, unfiltered));
        for (int i = 0; i < byFilter.length; i++) {
            if (byFilter[i] > 0) {
                refused.merge(owners[i], byFilter[i], Integer::sum);
                named.put(owners[i], firstRefusedBy(i, Math.min(NODES_NAMED, byFilter[i])));
            }
        }
        String refusal = filters.refusal();
        reasons = refusal != null ? refusal : tally.reasons();
        message = RejectionTally.message(clusterSize, reasons);
        rejectors = List.copyOf(refused.keySet());
        summary = () -> summarize(refused, named);
    }

    private List<String> firstRefusedBy(int filter, int count) {
        List<String> names = new ArrayList<>(count);
        for (int position = 0; names.size() < count; position += Long.bitCount(order.runFrom(position))) {
            long run = order.runFrom(position);
            long nodes = 0;
            for (Refusal each = refusals[order.blockAt(position)]; each != null; each = each.next()) {
                nodes |= each.filter() == filter ? each.nodes() & run : 0;
            }
            for (; nodes != 0 && names.size() < count; nodes &= nodes - 1) {
                names.add(order.nodes[position + Long.bitCount(run & (Long.lowestOneBit(nodes) - 1))].name());
            }
        }
        return names;
    }

    /** Whether another search would be summed up in just the same way. */
    boolean describes(PreparedFilters filters, SearchOrder searched, @Nullable Refusal[] found) {
        return searched == order && Arrays.equals(owners, filters.owners()) && Arrays.equals(refusals, found);
    }

    String reasons() {
        return reasons;
    }

    String message() {
        return message;
    }

    List<PluginInstance> rejectors() {
        return rejectors;
    }

    /** Says which plugin rejected how many nodes. It is small enough for the journal to retain. */
    Supplier<String> summary() {
        return summary;
    }

    Rejection rejectionOf(NodeInfo node) {
        Refusal refusal = Refusal.find(refusals, node.index());
        return refusal == null ? ruledOut : refusal.rejection();
    }

    int resolvableCount() {
        return resolvableCount;
    }

    List<NodeInfo> resolvableAmong(List<NodeInfo> nodes) {
        if (resolvableCount == nodes.size()) {
            return nodes;
        }
        List<NodeInfo> found = new ArrayList<>(resolvableCount);
        for (int i = 0; found.size() < resolvableCount; i++) {
            if (resolvable.contains(nodes.get(i).index())) {
                found.add(nodes.get(i));
            }
        }
        return found;
    }

    /** Empty unless there is a listener. */
    Map<String, PluginRejection> rejected() {
        return rejected;
    }

    private static String summarize(Map<PluginInstance, Integer> refused, Map<PluginInstance, List<String>> named) {
        StringJoiner text = new StringJoiner(", ", "fits no node: ", "");
        refused.forEach((plugin, nodes) -> {
            List<String> names = named.getOrDefault(plugin, List.of());
            String which = " (" + String.join(", ", names) + (names.size() < nodes ? ", ...)" : ")");
            text.add(plugin.name() + " refused " + nodes + (nodes == 1 ? " node" : " nodes")
                    + (names.isEmpty() ? "" : which));
        });
        return text.toString();
    }
}

package io.towtank.core.text;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the nodes for each reason, and words the result as kube-scheduler does. */
public final class RejectionTally {
    private final Map<List<String>, int[]> counts = new LinkedHashMap<>();
    private @Nullable List<String> last;
    private int[] lastCount = new int[1];

    /** Counts that many nodes, each refused for all these reasons. */
    public void add(List<String> reasons, int nodes) {
        if (nodes == 0) {
            return;
        }
        if (!Objects.equals(reasons, last)) {
            last = reasons;
            lastCount = counts.computeIfAbsent(reasons, unseen -> new int[1]);
        }
        lastCount[0] += nodes;
    }

    /** The number of nodes for each reason, sorted by reason. */
    public Map<String, Integer> byReason() {
        Map<String, Integer> byReason = new TreeMap<>();
        counts.forEach((reasons, count) -> {
            for (String reason : reasons) {
                byReason.merge(reason, count[0], Integer::sum);
            }
        });
        return byReason;
    }

    /** As in {@code 0/3 nodes are available: 1 Too many pods, 2 Insufficient cpu.} */
    public String message(int allNodes) {
        return message(allNodes, reasons());
    }

    /** As in {@code 1 Too many pods, 2 Insufficient cpu}. */
    public String reasons() {
        List<String> parts = new ArrayList<>();
        byReason().forEach((reason, count) -> parts.add(count + " " + reason));
        Collections.sort(parts);
        return String.join(", ", parts);
    }

    /** The same sentence around a reason of its own. */
    public static String message(int allNodes, String why) {
        return "0/" + allNodes + " nodes are available: " + why + ".";
    }
}

package io.towtank.core.cloud;

import io.towtank.core.kubelet.NodeGroup;
import io.towtank.core.kubelet.Stockout;
import io.towtank.core.model.Node;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Where the cloud has no machines to give: stockouts, failed zones, and what has been cut off. */
final class Stockouts {
    private record Begun(Stockout stockout, long end) {
        boolean covers(String pool, Node node, long now) {
            return end > now
                    && (stockout.nodeGroup().isEmpty() || stockout.nodeGroup().equals(pool))
                    && (stockout.zone().isEmpty() || stockout.zone().equals(NodeGroup.zoneOf(node)));
        }
    }

    final Set<String> failedZones = new HashSet<>();

    private final List<Begun> begun = new ArrayList<>();
    private final List<Predicate<Node>> cutOff = new ArrayList<>();

    void begin(Stockout stockout, long now) {
        begun.removeIf(each -> each.end() <= now);
        begun.add(new Begun(stockout, stockout.endFrom(now)));
    }

    void cutOff(Predicate<Node> lost) {
        cutOff.add(lost);
    }

    /** Whether a request for such a node is refused at that time, which is now or later. */
    boolean refuses(String pool, Node node, long time) {
        return failedZones.contains(NodeGroup.zoneOf(node))
                || cutOff.stream().anyMatch(lost -> lost.test(node))
                || begun.stream()
                        .anyMatch(each -> each.covers(pool, node, time)
                                && !each.stockout().isSilent());
    }

    boolean refusesForGood(String pool, Node node) {
        return refuses(pool, node, Times.FOREVER - 1);
    }

    /** Whether such a node never comes, though it is accepted. */
    boolean loses(String pool, Node node, long now) {
        return begun.stream()
                .anyMatch(
                        each -> each.covers(pool, node, now) && each.stockout().isSilent());
    }

    boolean delivers(String pool, Node node, long now) {
        return !refuses(pool, node, now) && !loses(pool, node, now);
    }

    /** When the next stockout ends, or {@link Times#FOREVER}. */
    long nextEnd(long now) {
        return begun.stream()
                .mapToLong(Begun::end)
                .filter(end -> end > now)
                .min()
                .orElse(Times.FOREVER);
    }
}

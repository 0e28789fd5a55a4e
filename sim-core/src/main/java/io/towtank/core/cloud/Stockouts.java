package io.towtank.core.cloud;

import io.towtank.core.kubelet.Stockout;
import java.util.ArrayList;
import java.util.List;

/** The stockouts that have begun in one simulation. */
final class Stockouts {
    private record Begun(Stockout stockout, long end) {
        boolean covers(String group, String zone, long now) {
            return end > now
                    && (stockout.nodeGroup().isEmpty() || stockout.nodeGroup().equals(group))
                    && (stockout.zone().isEmpty() || stockout.zone().equals(zone));
        }
    }

    private final List<Begun> begun = new ArrayList<>();

    void begin(Stockout stockout, long now) {
        begun.removeIf(each -> each.end() <= now);
        begun.add(new Begun(stockout, stockout.endFrom(now)));
    }

    /** Whether a request for that group in that zone is refused at that time, which is now or later. */
    boolean refuses(String group, String zone, long time) {
        return begun.stream()
                .anyMatch(each ->
                        each.covers(group, zone, time) && !each.stockout().isSilent());
    }

    /** Whether a machine that is accepted there never comes. */
    boolean loses(String group, String zone, long now) {
        return begun.stream()
                .anyMatch(
                        each -> each.covers(group, zone, now) && each.stockout().isSilent());
    }
}

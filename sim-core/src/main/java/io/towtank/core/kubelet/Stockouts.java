package io.towtank.core.kubelet;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The stockouts that have begun in one simulation, and which of them hold. */
final class Stockouts {
    private record Begun(Stockout stockout, long end) {}

    private final List<Begun> begun = new ArrayList<>();

    void begin(Stockout stockout, long now) {
        begun.removeIf(each -> each.end() <= now);
        begun.add(new Begun(stockout, now + stockout.span));
    }

    /** Whether a request for that group in that zone is refused at once. */
    boolean refuses(String group, String zone, long now) {
        return holding(group, zone, now).anyMatch(stockout -> !stockout.silent);
    }

    /** Whether such a request is refused by a stockout without an end. */
    boolean refusesForGood(String group, String zone, long now) {
        return holding(group, zone, now).anyMatch(stockout -> !stockout.silent && stockout.isEndless());
    }

    /** Whether a machine that is accepted there never comes. */
    boolean loses(String group, String zone, long now) {
        return holding(group, zone, now).anyMatch(stockout -> stockout.silent);
    }

    private Stream<Stockout> holding(String group, String zone, long now) {
        return begun.stream()
                .filter(each -> each.end() > now)
                .map(Begun::stockout)
                .filter(stockout -> stockout.covers(group, zone));
    }
}

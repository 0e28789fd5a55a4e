package io.towtank.scenarios.report;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Event;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Explains a kubelet's rejection of a scheduled pod by a race: another pod took the room on the node before the
 * rejection, but reached the API too late for the scheduler to see it.
 */
final class BindingRace {
    /** How far the watches of two kinds are taken to drift apart. One kind's watch keeps its order. */
    private static final long DRIFT = Times.SECOND;

    private static final int MAX_NAMED = 3;

    private BindingRace() {}

    /** Returns a remark on the binding, if these entries of one pod show such a race. */
    static List<CauseLink> in(List<Entry> podHistory, CauseIndex causes) {
        Change binding = null;
        for (Entry entry : podHistory) {
            if (entry instanceof Change change && change.before() != null && CauseIndex.isArrival(change)) {
                binding = change;
            } else if (binding != null
                    && entry instanceof Event event
                    && event.reason().startsWith("OutOf")) {
                return behind(binding, event, causes);
            }
        }
        return List.of();
    }

    private static List<CauseLink> behind(Change binding, Event refusal, CauseIndex causes) {
        String node = ((Pod) binding.object()).nodeName();
        Entry seen = causes.entry(binding.cause());
        Change podSeen = seen instanceof Change change && change.object() instanceof Pod ? change : null;
        long since = podSeen != null ? podSeen.time() : binding.time() - DRIFT;
        Map<Key<?>, String> unseen = new LinkedHashMap<>();
        for (Change arrival : causes.arrivals(node, since)) {
            if (unseen.size() < MAX_NAMED
                    && !arrival.actor().equals(binding.actor())
                    && (podSeen == null || arrival.id() > podSeen.id())
                    && wasThereFor(refusal, arrival, causes)) {
                unseen.putIfAbsent(arrival.about(), late(arrival, binding));
            }
        }
        if (unseen.isEmpty()) {
            return List.of();
        }
        String saw = podSeen != null && leftGap(podSeen, node) ? "saw the gap on " : "chose ";
        return List.of(CauseLink.remark(
                binding, "the scheduler " + saw + node + " before it saw " + String.join(", and ", unseen.values())));
    }

    /** A static pod runs before its mirror pod exists, so only the kubelet's notes show it. */
    private static boolean wasThereFor(Event refusal, Change arrival, CauseIndex causes) {
        List<Entry> known = causes.about(arrival.about(), refusal.id());
        if (known.isEmpty()) {
            return false;
        }
        Entry last = known.get(known.size() - 1);
        if (arrival.id() > refusal.id()) {
            return !(last instanceof Change) && last.actor().equals(refusal.actor());
        }
        return !(last instanceof Change change && leftGap(change, ((Pod) arrival.object()).nodeName()));
    }

    private static boolean leftGap(Change change, String node) {
        Pod pod = (Pod) change.object();
        return pod.nodeName().equals(node) && (change.removed() || pod.isFinished());
    }

    private static String late(Change arrival, Change binding) {
        long apart = Math.abs(arrival.time() - binding.time());
        long unit = apart < Times.MILLISECOND ? 1000 : Times.MILLISECOND;
        return (((Pod) arrival.object()).isMirror() ? "the mirror pod " : "the pod ")
                + arrival.about().name() + ", which reached the API "
                + (apart < unit ? "just" : Durations.format(apart / unit * unit))
                + (arrival.id() > binding.id() ? " after" : " before") + " the binding";
    }
}

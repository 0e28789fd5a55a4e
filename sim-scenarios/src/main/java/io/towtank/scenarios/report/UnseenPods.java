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
 * Finds what a scheduler had yet to see when it bound a pod that the kubelet then had no room for: a pod that somebody
 * else put on the node, which the journal knew of before the refusal, and the API only after what the scheduler acted on.
 */
final class UnseenPods {
    /** How far the watches of two kinds are taken to drift apart. One kind's watch keeps its order. */
    private static final long DRIFT = Times.SECOND;

    private static final int MOST_NAMED = 3;

    private UnseenPods() {}

    /** A remark on the binding, if that life of a pod holds such a race. */
    static List<Link> in(List<Entry> life, Causes causes) {
        Change binding = null;
        for (Entry entry : life) {
            if (entry instanceof Change change && change.before() != null && Causes.isArrival(change)) {
                binding = change;
            } else if (binding != null
                    && entry instanceof Event event
                    && event.reason().startsWith("OutOf")) {
                return behind(binding, event, causes);
            }
        }
        return List.of();
    }

    private static List<Link> behind(Change binding, Event refusal, Causes causes) {
        String node = ((Pod) binding.object()).nodeName();
        Entry seen = causes.entry(binding.cause());
        Change podSeen = seen instanceof Change change && change.object() instanceof Pod ? change : null;
        long since = podSeen != null ? podSeen.time() : binding.time() - DRIFT;
        Map<Key<?>, String> unseen = new LinkedHashMap<>();
        for (Change arrival : causes.arrivals(node, since)) {
            if (unseen.size() < MOST_NAMED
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
        return List.of(Link.remark(
                binding, "the scheduler " + saw + node + " before it saw " + String.join(", and ", unseen.values())));
    }

    /** A static pod is the kubelet's before the API has it, and only that kubelet's notes tell of it. */
    private static boolean wasThereFor(Event refusal, Change arrival, Causes causes) {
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

package io.towtank.plugins.controllers.daemonset;

import io.towtank.core.api.View;
import io.towtank.core.engine.Rng;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.workload.Dependents;
import io.towtank.plugins.controllers.workload.Revision;
import io.towtank.plugins.controllers.workload.Sync;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A DaemonSet's pods by node. A sync evaluates only the nodes that have changed since the last, and keeps totals. */
final class Daemons extends Dependents<Pod> {
    private final Rng random;
    private final Map<String, Slot> slots = new LinkedHashMap<>();
    private final Set<Slot> changed = new LinkedHashSet<>();
    private final NavigableSet<Slot> timed =
            new TreeSet<>(Comparator.<Slot>comparingLong(slot -> slot.recheckAt).thenComparing(slot -> slot.node));
    private final Map<Fact, Integer> totals = new EnumMap<>(Fact.class);
    private final Map<Fact, SlotPool> pools = new EnumMap<>(Fact.class);
    private final Map<String, Integer> podsByMark = new HashMap<>();
    private @Nullable DaemonSpec spec;

    Daemons(Rng random) {
        this.random = random;
    }

    @Override
    protected void count(Pod pod, int sign) {
        podsByMark.compute(
                Revision.markOf(pod),
                (mark, count) -> count == null
                        ? Integer.valueOf(sign)
                        : count + sign == 0 ? null : Integer.valueOf(count + sign));
        String node = DaemonSpec.nodeOf(pod);
        if (node.isEmpty() || (pod.isFinished() && pod.isTerminating())) {
            return;
        }
        Slot slot = touch(node);
        if (sign > 0) {
            slot.pods.add(pod);
        } else {
            slot.pods.removeIf(each -> each.key().equals(pod.key()));
        }
    }

    /**
     * Takes note of a node's new labels or taints, and tells whether a pod must come or go because of them, or may no
     * longer be misscheduled. As upstream, this looks only at the pods that are bound to the node.
     */
    boolean nodeChanged(Unstructured set, String name, @Nullable Node node) {
        if (spec == null) {
            return false;
        }
        boolean scheduled = touch(name).pods.stream().anyMatch(Pod::isBound);
        if (node == null) {
            return false;
        }
        return scheduled
                ? spec.fit(node) == DaemonSpec.Fit.NONE || set.status().integer("numberMisscheduled", 0) > 0
                : spec.fit(node) == DaemonSpec.Fit.RUN;
    }

    /** Updates the states of the nodes that have changed. */
    DaemonSpec judge(Sync sync, Revision revision, View<Node> nodes) {
        DaemonSpec wanted = spec;
        if (wanted == null
                || wanted.generation != sync.owner().meta().generation()
                || !wanted.revision.name().equals(revision.name())) {
            wanted = new DaemonSpec(sync.owner(), revision);
            spec = wanted;
            slots.values().forEach(Slot::forgetFailures);
            changed.addAll(slots.values());
            nodes.list().forEach(node -> touch(node.name()));
        }
        while (!timed.isEmpty() && timed.first().recheckAt <= sync.now()) {
            changed.add(timed.pollFirst());
        }
        for (Iterator<Slot> each = changed.iterator(); each.hasNext(); each.remove()) {
            Slot slot = each.next();
            Node node = nodes.get(Kind.NODE.key(slot.node));
            tally(slot, -1);
            slot.judge(wanted, node, sync.now());
            tally(slot, 1);
            if (node == null && slot.pods.isEmpty()) {
                slots.remove(slot.node);
            }
        }
        sync.againAt(timed.isEmpty() ? Times.NEVER : timed.first().recheckAt);
        return wanted;
    }

    int total(Fact fact) {
        return totals.getOrDefault(fact, 0);
    }

    /** Returns a random sample of the nodes that are in that state. */
    List<Slot> take(Fact fact, int most) {
        return pool(fact).draw(most, random);
    }

    boolean hasPodsOf(Revision revision) {
        return revision.marks().stream().anyMatch(podsByMark::containsKey);
    }

    private Slot touch(String node) {
        Slot slot = slots.computeIfAbsent(node, Slot::new);
        changed.add(slot);
        return slot;
    }

    private SlotPool pool(Fact fact) {
        return pools.computeIfAbsent(fact, unused -> new SlotPool());
    }

    private void tally(Slot slot, int sign) {
        for (Fact fact : slot.facts) {
            totals.merge(fact, sign, Integer::sum);
            if (fact.isListed() && sign > 0) {
                pool(fact).add(slot);
            } else if (fact.isListed()) {
                pool(fact).remove(slot);
            }
        }
        if (sign < 0) {
            timed.remove(slot);
        } else if (slot.recheckAt != Long.MAX_VALUE) {
            timed.add(slot);
        }
    }
}

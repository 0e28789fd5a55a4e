package io.towtank.plugins.controllers.daemonset;

import io.towtank.core.engine.Rng;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A set of nodes to draw from at random, since upstream takes them in the order of a map, anew in each sync. */
final class RandomNodeSet {
    private final List<NodeDaemonPods> entries = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    void add(NodeDaemonPods entry) {
        positions.put(entry.node, entries.size());
        entries.add(entry);
    }

    void remove(NodeDaemonPods entry) {
        Integer position = positions.get(entry.node);
        if (position != null) {
            swap(position, entries.size() - 1);
            entries.remove(entries.size() - 1);
            positions.remove(entry.node);
        }
    }

    /** Returns at most that many different nodes, which stay in the set. */
    List<NodeDaemonPods> draw(int most, Rng random) {
        List<NodeDaemonPods> drawn = new ArrayList<>();
        for (int i = 0; i < Math.min(most, entries.size()); i++) {
            swap(i, i + random.nextInt(entries.size() - i));
            drawn.add(entries.get(i));
        }
        return drawn;
    }

    private void swap(int one, int other) {
        entries.set(one, entries.set(other, entries.get(one)));
        positions.put(entries.get(one).node, one);
        positions.put(entries.get(other).node, other);
    }
}

package io.towtank.plugins.controllers.daemonset;

import io.towtank.core.engine.Rng;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A set of nodes to draw from at random, since upstream takes them in the order of a map, anew in each sync. */
final class SlotPool {
    private final List<Slot> slots = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    void add(Slot slot) {
        positions.put(slot.node, slots.size());
        slots.add(slot);
    }

    void remove(Slot slot) {
        Integer position = positions.get(slot.node);
        if (position != null) {
            swap(position, slots.size() - 1);
            slots.remove(slots.size() - 1);
            positions.remove(slot.node);
        }
    }

    /** Returns at most that many different nodes, which stay in the set. */
    List<Slot> draw(int most, Rng random) {
        List<Slot> drawn = new ArrayList<>();
        for (int i = 0; i < Math.min(most, slots.size()); i++) {
            swap(i, i + random.nextInt(slots.size() - i));
            drawn.add(slots.get(i));
        }
        return drawn;
    }

    private void swap(int one, int other) {
        slots.set(one, slots.set(other, slots.get(one)));
        positions.put(slots.get(one).node, one);
        positions.put(slots.get(other).node, other);
    }
}

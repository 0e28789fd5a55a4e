package io.towtank.core.journal.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the latest elements, up to a limit. */
final class Ring<T> {
    private final int limit;
    private final List<T> slots = new ArrayList<>();
    private long added;

    Ring(int limit) {
        this.limit = limit;
    }

    void add(T element) {
        if (slots.size() < limit) {
            slots.add(element);
        } else {
            slots.set((int) (added % limit), element);
        }
        added++;
    }

    /** The element that was added as that number, counted from 0. */
    @Nullable
    T get(long number) {
        return number < dropped() || number >= added ? null : slots.get((int) (number % limit));
    }

    long dropped() {
        return added - slots.size();
    }

    List<T> toList() {
        int oldest = (int) (dropped() % limit);
        List<T> ordered = new ArrayList<>(slots.subList(oldest, slots.size()));
        ordered.addAll(slots.subList(0, oldest));
        return ordered;
    }
}

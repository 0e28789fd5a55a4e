package io.towtank.plugins.scheduler;

import java.util.Arrays;
import java.util.function.IntConsumer;

/** The nodes of some pods, by index, one entry for each pod. Changes are only appended, and settled when it is read. */
final class NodeBag {
    /** An addition is an index, and a removal its complement. */
    private int[] log = new int[4];

    private int logged;
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    /** Adds one entry, or for a negative change removes one. */
    void change(int index, int change) {
        if (logged == log.length) {
            settle();
            log = Arrays.copyOf(log, 2 * logged + 4);
        }
        log[logged++] = change > 0 ? index : ~index;
        size += change;
    }

    void forEach(IntConsumer action) {
        settle();
        for (int i = 0; i < logged; i++) {
            action.accept(log[i]);
        }
    }

    /** Cancels each removal against an addition. Sorted, the removals come first, with their indexes descending. */
    private void settle() {
        if (logged == size) {
            return;
        }
        Arrays.sort(log, 0, logged);
        int removals = (logged - size) / 2;
        int[] left = new int[log.length];
        int kept = 0;
        for (int added = removals, removed = removals - 1; added < logged; added++) {
            if (removed >= 0 && ~log[removed] == log[added]) {
                removed--;
            } else {
                left[kept++] = log[added];
            }
        }
        log = left;
        logged = kept;
    }
}

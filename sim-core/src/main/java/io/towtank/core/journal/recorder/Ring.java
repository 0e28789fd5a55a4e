package io.towtank.core.journal.recorder;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the latest elements, up to a limit on their number and, if asked, on their bytes. */
final class Ring<T> {
    private final int limit;
    private final List<@Nullable T> slots = new ArrayList<>();
    private long added;
    private long dropped;
    private @Nullable ToLongFunction<T> weigher;
    private long spareBytes;

    Ring(int limit) {
        this.limit = limit;
    }

    /** The latest element is always kept. The weigher must give the same answer each time. */
    void limitBytes(long bytes, ToLongFunction<T> weight) {
        weigher = weight;
        spareBytes = bytes - toList().stream().mapToLong(weight).sum();
    }

    void add(T element) {
        if (added - dropped == limit) {
            dropOldest();
        }
        if (slots.size() < limit) {
            slots.add(element);
        } else {
            slots.set((int) (added % limit), element);
        }
        added++;
        if (weigher != null) {
            spareBytes -= weigher.applyAsLong(element);
            while (spareBytes < 0 && added - dropped > 1) {
                dropOldest();
            }
        }
    }

    private void dropOldest() {
        T oldest = slots.set((int) (dropped++ % limit), null);
        if (weigher != null) {
            spareBytes += weigher.applyAsLong(Objects.requireNonNull(oldest));
        }
    }

    /** The element that was added as that number, counted from 0. */
    @Nullable
    T get(long number) {
        return number < dropped || number >= added ? null : slots.get((int) (number % limit));
    }

    long dropped() {
        return dropped;
    }

    List<T> toList() {
        List<T> ordered = new ArrayList<>((int) (added - dropped));
        for (long number = dropped; number < added; number++) {
            ordered.add(Objects.requireNonNull(get(number)));
        }
        return ordered;
    }
}

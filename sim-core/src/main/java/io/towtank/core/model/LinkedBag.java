package io.towtank.core.model;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Elements in the order of their adding. Each is removed through its link, so unlike a set it hashes nothing. */
public final class LinkedBag<T> {
    private @Nullable Link<T> first;
    private @Nullable Link<T> last;

    /** An element's place in its bag. */
    public static final class Link<T> {
        private final LinkedBag<T> bag;
        private final T element;
        private @Nullable Link<T> previous;
        private @Nullable Link<T> next;

        private Link(LinkedBag<T> bag, T element) {
            this.bag = bag;
            this.element = element;
        }

        /** Must be called at most once. */
        public void remove() {
            if (previous == null) {
                bag.first = next;
            } else {
                previous.next = next;
            }
            if (next == null) {
                bag.last = previous;
            } else {
                next.previous = previous;
            }
            // A dead link in the old generation would keep its neighbours alive.
            previous = null;
            next = null;
        }
    }

    public Link<T> add(T element) {
        Link<T> link = new Link<>(this, element);
        link.previous = last;
        if (last == null) {
            first = link;
        } else {
            last.next = link;
        }
        last = link;
        return link;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public @Nullable T first() {
        return first == null ? null : first.element;
    }

    /** The action must not change the bag. */
    public void forEach(Consumer<? super T> action) {
        for (Link<T> link = first; link != null; link = link.next) {
            action.accept(link.element);
        }
    }

    /** A modifiable copy. */
    public List<T> toList() {
        List<T> all = new ArrayList<>();
        forEach(all::add);
        return all;
    }
}

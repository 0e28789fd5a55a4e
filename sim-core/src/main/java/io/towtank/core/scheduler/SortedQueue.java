package io.towtank.core.scheduler;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A priority queue that is quick for elements that come in order: only the others go into a heap. */
final class SortedQueue<T> {
    private final Comparator<T> order;
    private final ArrayDeque<T> inOrder = new ArrayDeque<>();
    private final PriorityQueue<T> others;

    SortedQueue(Comparator<T> order) {
        this.order = order;
        others = new PriorityQueue<>(order);
    }

    void add(T element) {
        (inOrder.isEmpty() || order.compare(inOrder.getLast(), element) <= 0 ? inOrder : others).add(element);
    }

    @Nullable
    T peek() {
        return withLeast().peek();
    }

    @Nullable
    T poll() {
        return withLeast().poll();
    }

    T remove() {
        return withLeast().remove();
    }

    private Queue<T> withLeast() {
        return others.isEmpty() || (!inOrder.isEmpty() && order.compare(inOrder.getFirst(), others.element()) <= 0)
                ? inOrder
                : others;
    }
}

package io.towtank.core.engine.loop;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pending tasks, in order. Deliveries and calls that are due soon have a heap of their own, so that they are not
 * sifted past the many distant deadlines of a large cluster.
 */
final class TaskQueue {
    private static final long A_MOMENT = 100_000_000;

    private final TaskHeap near = new TaskHeap();
    private final TaskHeap distant = new TaskHeap();

    @Nullable
    Task first() {
        if (distant.isEmpty()) {
            return near.isEmpty() ? null : near.first();
        }
        return near.isEmpty() || distant.first().precedes(near.first()) ? distant.first() : near.first();
    }

    Stream<Task> all() {
        return Stream.concat(near.all().stream(), distant.all().stream());
    }

    void add(Task task, long now) {
        task.distant = task.time - now > A_MOMENT;
        (task.distant ? distant : near).add(task);
    }

    void remove(Task task) {
        (task.distant ? distant : near).remove(task);
    }
}

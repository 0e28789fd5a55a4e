package io.towtank.core.engine.loop;

import java.util.Arrays;
import java.util.List;

/** A binary heap that, unlike {@code PriorityQueue}, removes any task in logarithmic time. */
final class TaskHeap {
    private Task[] tasks = new Task[64];
    // A copy of the tasks' times, so that sifting through a large heap does not dereference the tasks.
    private long[] times = new long[tasks.length];
    private int size;

    boolean isEmpty() {
        return size == 0;
    }

    Task first() {
        return tasks[0];
    }

    List<Task> all() {
        return Arrays.asList(tasks).subList(0, size);
    }

    void add(Task task) {
        if (size == tasks.length) {
            tasks = Arrays.copyOf(tasks, size * 2);
            times = Arrays.copyOf(times, size * 2);
        }
        raise(task, size++);
    }

    void remove(Task task) {
        int hole = task.heapIndex;
        Task last = tasks[--size];
        Arrays.fill(tasks, size, size + 1, null);
        if (last != task) {
            raise(last, sinkHole(hole));
        }
        task.heapIndex = Task.NOT_QUEUED;
    }

    /** Moves a hole down to a leaf, where the task that fills it most likely belongs. */
    private int sinkHole(int from) {
        int hole = from;
        for (int child = 2 * hole + 1; child < size; child = 2 * hole + 1) {
            if (child + 1 < size && precedes(tasks[child + 1], times[child + 1], child)) {
                child++;
            }
            put(tasks[child], times[child], hole);
            hole = child;
        }
        return hole;
    }

    private void raise(Task task, int from) {
        int hole = from;
        while (hole > 0 && precedes(task, task.time, (hole - 1) / 2)) {
            put(tasks[(hole - 1) / 2], times[(hole - 1) / 2], hole);
            hole = (hole - 1) / 2;
        }
        put(task, task.time, hole);
    }

    private boolean precedes(Task task, long time, int index) {
        return time == times[index] ? task.precedes(tasks[index]) : time < times[index];
    }

    private void put(Task task, long time, int index) {
        times[index] = time;
        tasks[index] = task;
        task.heapIndex = index;
    }
}

package io.towtank.core.engine.loop;

import io.towtank.core.engine.Range;
import io.towtank.core.engine.Rng;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One actor's share of the loop: its name, its random streams, and its timers, which pause and stop together. */
public final class Scope {
    private final EventLoop loop;
    private final String name;
    private final Rng random;
    private final Rng latencies;
    private final Rng names;
    private @Nullable Hunt hunt;
    private @Nullable Task newest;
    private boolean paused;
    private boolean stopped;

    Scope(EventLoop loop, String name, Rng source) {
        this.loop = loop;
        this.name = name;
        this.random = Rng.of(source.nextLong(), "");
        this.latencies = Rng.of(source.nextLong(), "");
        this.names = Rng.of(source.nextLong(), "");
    }

    public String name() {
        return name;
    }

    /** The stream for the actor's own choices. */
    public Rng random() {
        return random;
    }

    /** The stream for its delays, apart from its choices so that a change of timing leaves those alone. */
    public Rng latencies() {
        return latencies;
    }

    /** The stream for the names and ids of what it creates. */
    public Rng names() {
        return names;
    }

    /** Lets a hunt hold back its deliveries. */
    public void exposeTo(@Nullable Hunt value) {
        hunt = value;
    }

    /** How long the next delivery on one of its channels takes: a draw, and in a hunt now and then much more. */
    public long delay(Range latency, String sort, String subject) {
        long delay = latency.draw(latencies);
        return hunt != null && hunt.picksNext()
                ? delay + hunt.hold(loop.now(), name, sort + " (" + subject + ")")
                : delay;
    }

    /** Sets a timer, which inherits the loop's current cause. A time in the past means now. */
    public Timer at(long time, Urgency urgency, Runnable action) {
        Task task = new Task(this, time, urgency, action, loop.cause());
        if (stopped || time == Long.MAX_VALUE) {
            return task;
        }
        task.pending = true;
        task.previous = newest;
        if (newest != null) {
            newest.next = task;
        }
        newest = task;
        if (!paused) {
            loop.enqueue(task);
        }
        return task;
    }

    public void pause() {
        if (!paused) {
            paused = true;
            for (Task task = newest; task != null; task = task.previous) {
                loop.dequeue(task);
            }
        }
    }

    public void resume() {
        if (!paused) {
            return;
        }
        paused = false;
        List<Task> held = new ArrayList<>();
        for (Task task = newest; task != null; task = task.previous) {
            held.add(task);
        }
        Collections.reverse(held);
        held.sort(Comparator.comparingLong(Task::time));
        held.forEach(loop::enqueue);
    }

    public void stop() {
        stopped = true;
        while (newest != null) {
            forget(newest);
        }
    }

    public boolean isPaused() {
        return paused;
    }

    public boolean isStopped() {
        return stopped;
    }

    void forget(Task task) {
        if (task.heapIndex != Task.NOT_QUEUED) {
            loop.dequeue(task);
        }
        task.pending = false;
        if (task.previous != null) {
            task.previous.next = task.next;
        }
        if (task.next != null) {
            task.next.previous = task.previous;
        } else {
            newest = task.previous;
        }
        task.previous = null;
        task.next = null;
    }
}

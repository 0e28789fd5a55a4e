package io.towtank.core.engine.loop;

import io.towtank.core.engine.Rng;
import io.towtank.core.engine.Urgency;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs timers on one thread, in order of virtual time and then of being set. Times are nanoseconds since the epoch. */
public final class EventLoop {
    /** The cause of an entry that has no cause. */
    public static final long NO_CAUSE = 0;

    /** Far above what the largest cluster does at one instant, so only actors that feed each other reach it. */
    private static final long MOST_EVENTS_AT_ONE_INSTANT = 20_000_000;

    /** Bounds the memory for scope names. A name that is reused after this many others repeats its random streams. */
    private static final int NAMES_KEPT = 8192;

    private final TaskQueue queue = new TaskQueue();
    private final Map<String, Integer> incarnations = new LinkedHashMap<>(16, 0.75f, true);
    private final long seed;
    private final long start;
    private final Scope outside;
    private Scope current;
    private long now;
    private long sequence;
    private long cause = NO_CAUSE;
    private long handled;
    private long handledBeforeThisInstant;
    private boolean running;

    private long progress;
    private int work;
    private int retries;
    private int retriesSetSinceProgress;

    public EventLoop(long seed, long start) {
        this.seed = seed;
        this.start = start;
        this.now = start;
        this.outside = new Scope(this, "user", Rng.of(seed, ""));
        this.current = outside;
    }

    /** A new scope. One that takes the name of an earlier one, as after a restart, gets streams of its own. */
    public Scope scope(String name) {
        int earlier = incarnations.merge(name, 1, Integer::sum) - 1;
        if (incarnations.size() > NAMES_KEPT) {
            incarnations.remove(incarnations.keySet().iterator().next());
        }
        return new Scope(this, name, Rng.of(seed, earlier == 0 ? name : name + "#" + earlier));
    }

    public long seed() {
        return seed;
    }

    public long start() {
        return start;
    }

    public long now() {
        return now;
    }

    /** Returns the scope of the running timer, or the user's scope between timers. */
    public Scope current() {
        return current;
    }

    /** Returns the id of the journal entry that caused the running code. Each timer passes it to those that it sets. */
    public long cause() {
        return cause;
    }

    public void setCause(long cause) {
        this.cause = cause;
    }

    public long handled() {
        return handled;
    }

    /** Records that an object has changed, so pending retries may now succeed. */
    public void noteProgress() {
        progress++;
        retriesSetSinceProgress = 0;
    }

    /** Whether no pending timer could change anything. */
    public boolean isSettled() {
        return work == 0 && retries == retriesSetSinceProgress;
    }

    /** The sorted names of the scopes that keep the loop from being settled. */
    public List<String> busyScopes() {
        return queue.all()
                .filter(task -> task.urgency == Urgency.WORK
                        || (task.urgency == Urgency.RETRY && task.progressWhenSet != progress))
                .map(task -> task.scope.name())
                .distinct()
                .sorted()
                .toList();
    }

    public long timersSet() {
        return sequence;
    }

    /** Whether a work timer is pending that is among the first so many set, or is due after that time. */
    public boolean hasWork(long amongFirst, long dueAfter) {
        return queue.all()
                .anyMatch(task -> task.urgency == Urgency.WORK && (task.sequence < amongFirst || task.time > dueAfter));
    }

    /** When the next timer is due, or {@code Long.MAX_VALUE} if there is none. */
    public long nextTime() {
        Task next = queue.first();
        return next == null ? Long.MAX_VALUE : next.time;
    }

    /** Runs the next timer if it is due by that time, and tells whether there was one. */
    public boolean runNext(long until) {
        if (running) {
            throw new IllegalStateException("the simulation cannot be run from inside one of its own actors");
        }
        Task task = queue.first();
        if (task == null || task.time > until) {
            return false;
        }
        task.scope.forget(task);
        advanceTo(task.time);
        if (++handled - handledBeforeThisInstant > MOST_EVENTS_AT_ONE_INSTANT) {
            throw new IllegalStateException("time stands still: " + task.scope.name() + " is in an endless loop");
        }
        current = task.scope;
        cause = task.cause;
        running = true;
        try {
            task.action.run();
        } finally {
            running = false;
            current = outside;
            cause = NO_CAUSE;
        }
        return true;
    }

    /** Runs every timer that is due by that time, and leaves the clock there. */
    public void runUntil(long time) {
        while (runNext(time)) {
            // Each turn runs one timer.
        }
        advanceTo(time);
    }

    /** Runs code at once, in the name of a scope. */
    public void runAs(Scope scope, Runnable action) {
        Scope outer = current;
        long outerCause = cause;
        current = scope;
        try {
            action.run();
        } finally {
            current = outer;
            cause = outerCause;
        }
    }

    private void advanceTo(long time) {
        if (time > now) {
            now = time;
            handledBeforeThisInstant = handled;
        }
    }

    void enqueue(Task task) {
        task.time = Math.max(task.time, now);
        task.sequence = sequence++;
        task.progressWhenSet = progress;
        queue.add(task, now);
        count(task, 1);
    }

    void dequeue(Task task) {
        queue.remove(task);
        count(task, -1);
    }

    private void count(Task task, int change) {
        if (task.urgency == Urgency.WORK) {
            work += change;
        } else if (task.urgency == Urgency.RETRY) {
            retries += change;
            if (task.progressWhenSet == progress) {
                retriesSetSinceProgress += change;
            }
        }
    }
}

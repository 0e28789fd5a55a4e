package io.towtank.core.engine.loop;

import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Urgency;
import org.jspecify.annotations.Nullable;

/** A timer, with its places in the loop's heap and in its scope's list. */
final class Task implements Timer {
    static final int NOT_QUEUED = -1;

    final Scope scope;
    final Urgency urgency;
    final Runnable action;
    final long cause;
    long time;
    long sequence;
    long progressWhenSet;
    int heapIndex = NOT_QUEUED;
    boolean distant;
    boolean pending;

    @Nullable
    Task previous;

    @Nullable
    Task next;

    Task(Scope scope, long time, Urgency urgency, Runnable action, long cause) {
        this.scope = scope;
        this.time = time;
        this.urgency = urgency;
        this.action = action;
        this.cause = cause;
    }

    boolean precedes(Task other) {
        return time < other.time || (time == other.time && sequence < other.sequence);
    }

    @Override
    public long time() {
        return time;
    }

    @Override
    public boolean isPending() {
        return pending;
    }

    @Override
    public void cancel() {
        if (pending) {
            scope.forget(this);
        }
    }
}

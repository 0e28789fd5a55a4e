package io.towtank.core.engine;

/**
 * A task that is set to run at a moment of virtual time.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface Timer {
    /** When it is due, in nanoseconds since the epoch. */
    long time();

    boolean isPending();

    /** Keeps it from running. Does nothing to a timer that is not pending. */
    void cancel();
}

package io.towtank.core.actor;

/**
 * A running actor, with all that it has spawned.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface ActorHandle {
    /** Freezes it: its timers, calls and watches wait. */
    void pause();

    /** Lets it catch up with all that it missed, in order. */
    void resume();

    /** Ends it for good. Calls that are on their way are lost. */
    void stop();

    /** Runs code at once in its name, so that the journal credits it with what the code does. */
    void run(Runnable action);
}

package io.towtank.core.actor;

/** Controls a running actor and the actors that it has spawned. */
public interface ActorHandle {
    /** Suspends the actor's timers, calls and watches. */
    void pause();

    /** Delivers all that the actor missed while it was paused, in order. */
    void resume();

    /** Ends the actor. Calls in flight are lost. */
    void stop();

    /** Runs code at once in its name, so that the journal credits it with what the code does. */
    void run(Runnable action);
}

package io.towtank.core;

import java.util.function.Supplier;

/**
 * Shares a simulation with clients on other threads: it lets in one thread at a time, and holds the clock back for
 * them. See {@link Simulation#setGate}.
 *
 * <p>The {@code hold} methods are called inside {@link #pass}. One that holds lets others pass for a short while and
 * gives {@code true}; the simulation then runs what they have caused, and asks again.
 */
public interface Gate {
    /** Does the work while no other thread is inside. A thread that is inside may pass again. */
    <T> T pass(Supplier<T> work);

    /** Whether the clock may not yet move to that time, in nanoseconds since the epoch. */
    boolean holdBefore(long time);

    /** Whether a run that has reached its last moment, or has found the cluster settled, may not yet return. */
    boolean holdAtEnd(boolean settled);
}

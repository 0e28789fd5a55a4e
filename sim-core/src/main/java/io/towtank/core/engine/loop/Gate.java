package io.towtank.core.engine.loop;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares a simulation with clients on other threads: it lets in one thread at a time, and holds the clock back for
 * them. A simulation gets one through its service {@link Mount}.
 *
 * <p>The {@code hold} methods are called inside {@link #pass}. One that holds lets others pass for a short while and
 * gives {@code true}; the simulation then runs what they have caused, and asks again.
 */
public interface Gate {
    /** The service that installs a gate in a simulation. */
    interface Mount {
        /**
         * From now on the simulation's methods pass that gate, as do those of its server, journal, world and services;
         * {@code null} ends that.
         *
         * @throws IllegalStateException if it has a gate already
         */
        void set(@Nullable Gate gate);

        <T> T pass(Supplier<T> work);
    }

    /** Does the work while no other thread is inside. A thread that is inside may pass again. */
    <T> T pass(Supplier<T> work);

    /** Whether the clock may not yet move to that time, in nanoseconds since the epoch. */
    boolean holdBefore(long time);

    /** Whether a run that has reached its last moment, or has found the cluster settled, may not yet return. */
    boolean holdAtEnd(boolean settled);
}

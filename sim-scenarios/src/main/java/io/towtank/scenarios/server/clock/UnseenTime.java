package io.towtank.scenarios.server.clock;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;

/**
 * Tells how far the virtual clock has run ahead of the clients that watch. Such a client is taken to be a controller,
 * whose retries and other timers run on the wall clock.
 */
public final class UnseenTime {
    static final Gap OUTSIDE_CLIENT = new Gap(
            "outside-client",
            "A span of virtual time passes faster than the wall clock of a client outside the simulation that has watched.");

    private static final long TOLERANCE = Times.SECOND;

    private final ActorContext world;
    private boolean watched;
    private boolean reported;
    private long since;
    private long sinceOnWallClock;

    public UnseenTime(ActorContext world) {
        this.world = world;
    }

    void watchOpened() {
        if (!watched) {
            watched = true;
            since = world.now();
            sinceOnWallClock = System.nanoTime();
        }
    }

    /** Reports the gap, unless the clients' timers have seen all the time so far. */
    void claimSpan() {
        long virtual = world.now() - since;
        if (watched && !reported && virtual - (System.nanoTime() - sinceOnWallClock) > TOLERANCE) {
            reported = true;
            world.report(OUTSIDE_CLIENT.everywhere("the timers of a client outside the simulation did not see the "
                    + Durations.format(virtual)
                    + " that have passed since it began to watch, so what it would have done"
                    + " in them is not known: run it as a SimulatedOperator, or assert with eventually"));
        }
    }
}

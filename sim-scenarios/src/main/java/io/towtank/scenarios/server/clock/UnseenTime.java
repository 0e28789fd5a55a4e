package io.towtank.scenarios.server.clock;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.model.Durations;
import io.towtank.core.model.Times;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells how far the virtual clock has run ahead of the clients' timers, which run on the wall clock. Any client is taken
 * to be a controller that has timers, but for the test itself, kubectl and Helm.
 */
public final class UnseenTime {
    /** What the clients of {@code KubernetesApi} send when the test's own thread calls them. */
    public static final String TEST_USER_AGENT = "fabric8-kubernetes-client/test";

    static final Gap OUTSIDE_CLIENT = new Gap(
            "outside-client",
            "A span of virtual time passes faster than the wall clock of a client outside the simulation that may have timers.");

    private static final Pattern COMMAND = Pattern.compile("(?i)(kubectl|helm)(\\.exe)?/");
    private static final long TOLERANCE = Times.SECOND;

    private final ActorContext world;
    private @Nullable Moment firstClient;
    private @Nullable Moment firstController;
    private boolean reported;

    private record Moment(long virtual, long wall) {}

    public UnseenTime(ActorContext world) {
        this.world = world;
    }

    void requested(String userAgent) {
        if (!isCommand(userAgent) && !userAgent.equals(TEST_USER_AGENT)) {
            sawController();
        }
    }

    /** A command that watches, or a watch of one object, is a wait. That is what a fast clock is for. */
    void watched(String userAgent, boolean ofOneObject) {
        if (isCommand(userAgent) || ofOneObject) {
            firstClient = orNow(firstClient);
        } else {
            sawController();
        }
    }

    /** Reports the gap, unless the clients' timers have seen all the time so far. */
    void claimSpan() {
        reportIfAhead(firstClient);
    }

    /** What a test claims after the clock has run by itself cannot be seen, so the gap is reported at once. */
    void ranFast() {
        reportIfAhead(firstController);
    }

    private static boolean isCommand(String userAgent) {
        return COMMAND.matcher(userAgent).lookingAt();
    }

    private void sawController() {
        firstClient = orNow(firstClient);
        firstController = orNow(firstController);
    }

    private Moment orNow(@Nullable Moment first) {
        return first == null ? new Moment(world.now(), System.nanoTime()) : first;
    }

    private void reportIfAhead(@Nullable Moment first) {
        if (first == null || reported) {
            return;
        }
        long virtual = world.now() - first.virtual();
        if (virtual - (System.nanoTime() - first.wall()) > TOLERANCE) {
            reported = true;
            world.report(OUTSIDE_CLIENT.everywhere("the timers of a client outside the simulation did not see the "
                    + Durations.format(virtual) + " that have passed since it first called, so what it would have done"
                    + " in them is not known: run it as a SimulatedOperator, or move the clock with eventually alone"));
        }
    }
}

package io.towtank.core.actor;

import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.engine.Latency;
import io.towtank.core.engine.Rng;
import io.towtank.core.engine.Timer;
import io.towtank.core.engine.Timing;
import io.towtank.core.engine.Urgency;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * An actor's access to the simulation. To keep a run repeatable, take time and randomness from here alone. Times are
 * nanoseconds since the epoch, and delays are nanoseconds.
 */
public interface ActorContext extends Reporter {
    /** The name under which the journal credits this actor. */
    String name();

    /** The virtual clock, which stands still while an actor runs. */
    long now();

    long startTime();

    /** This actor's own stream, derived from the seed and its name. */
    Rng random();

    Timing timing();

    long draw(Latency latency);

    /** Sets a timer. A time in the past means now, after all else that is due; {@code Long.MAX_VALUE} means never. */
    Timer at(long time, Urgency urgency, Runnable action);

    default Timer at(long time, Runnable action) {
        return at(time, Urgency.WORK, action);
    }

    /** Sets a timer of the urgency {@link Urgency#WORK}, that many nanoseconds from now. */
    default Timer after(long delay, Runnable action) {
        long now = now();
        return at(now + Math.min(delay, Long.MAX_VALUE - now), action);
    }

    default Timer after(Duration delay, Runnable action) {
        return after(delay.toNanos(), action);
    }

    /** This actor's view of that kind. The first call starts the watch, with all that is there at that moment. */
    <T extends ApiObject> View<T> view(Kind<T> kind);

    View<Pod> podsOn(String nodeName);

    /** This actor's connection to the API server, without a rate limit. */
    ApiClient api();

    /** A further connection, whose calls take that latency and keep no order with those of the others. */
    ApiClient connect(Latency latency);

    /**
     * A further connection, which makes a burst of calls at once and the rest at that rate.
     *
     * @throws IllegalArgumentException unless both are positive
     */
    ApiClient connect(double callsPerSecond, int burst);

    EventRecorder events(String source);

    /** Journals something that the API does not show, and makes it the cause of what this actor does next. */
    void note(Key<?> about, Supplier<String> message);

    /** The id of the journal entry that the running code answers. Timers and calls inherit it. */
    long cause();

    /** Sets the cause for the rest of the running timer. {@link #because} restores it afterwards. */
    void setCause(long cause);

    /** Runs the action with that cause, and then restores the current one. */
    default void because(long cause, Runnable action) {
        long current = cause();
        setCause(cause);
        action.run();
        setCause(current);
    }

    /** Tells the user of something that looks wrong. For what is not modelled, report a {@link Gap}. */
    default void warn(String message) {
        mistake("warning", message);
    }

    /** Starts another actor at once, which pauses and stops with this one. */
    ActorHandle spawn(String name, Actor actor);

    /** Runs the action once when this actor is stopped, to let go of what it holds outside the API. */
    void onStop(Runnable action);

    /**
     * What a component has {@linkplain Setup#provide provided} under that type.
     *
     * @throws IllegalStateException if none has
     */
    <S> S service(Class<S> type);
}

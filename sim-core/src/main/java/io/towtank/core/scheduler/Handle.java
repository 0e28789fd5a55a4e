package io.towtank.core.scheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.EventRecorder;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.List;

/**
 * Gives a plugin access to the scheduler that runs it.
 *
 * <p>Towtank implements this interface, and may add methods to it: call it, but do not implement it.
 */
public interface Handle {
    /** Provides the clock, timers, randomness, journal notes and warnings. */
    ActorContext context();

    /** The nodes, and the pods that are bound to them or about to be. */
    Cluster cluster();

    /** The scheduler's view of that kind. The first call starts the watch, so make it when there is a need. */
    <T extends ApiObject> View<T> view(Kind<T> kind);

    /** The scheduler's one connection, under its rate limit. */
    ApiClient api();

    /** Emits events in the profile's name. */
    EventRecorder events();

    /** The pods that wait for a permit, oldest first, as a new list. */
    List<WaitingPod> waitingPods();

    /** Moves an unschedulable or backed-off pod to the active queue, for a change that no {@link Hints hint} covers. */
    void activate(Pod pod);

    /** Whether the plugin filters for a {@link Sandbox}, where pods are put on nodes without being reserved or bound. */
    boolean isSandbox();
}

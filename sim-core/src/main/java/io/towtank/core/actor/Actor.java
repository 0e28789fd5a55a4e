package io.towtank.core.actor;

/** A part of the cluster that watches the API and acts on it, as the scheduler, a kubelet or a controller does. */
@FunctionalInterface
public interface Actor {
    /** Sets up its views and timers. Everything that it does later is an answer to one of them. */
    void start(ActorContext context);
}

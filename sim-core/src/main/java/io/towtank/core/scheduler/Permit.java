package io.towtank.core.scheduler;

import java.time.Duration;

/** The answer of a {@link PermitPlugin}. */
public sealed interface Permit {
    Permit ALLOW = new Allow();

    /** The pod goes on. */
    record Allow() implements Permit {}

    /** The pod gives up its room, and is parked. */
    record Reject(String reason) implements Permit {}

    /** The pod becomes a {@link WaitingPod}, and is rejected unless the plugin allows it in time. */
    record Wait(Duration timeout) implements Permit {}
}

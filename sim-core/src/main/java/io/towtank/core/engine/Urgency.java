package io.towtank.core.engine;

/** Whether a pending timer keeps the simulation from being settled. Timers of every urgency run when they are due. */
public enum Urgency {
    /** It may change something, so the simulation is not settled. */
    WORK,
    /** It tries again what failed, so it counts only if some object has changed since the timer was set. */
    RETRY,
    /** It would only repeat itself, and never counts. */
    IDLE
}

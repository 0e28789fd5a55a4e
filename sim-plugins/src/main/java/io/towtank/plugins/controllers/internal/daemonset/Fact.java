package io.towtank.plugins.controllers.internal.daemonset;

/** What can hold of one node, for one DaemonSet. */
enum Fact {
    DESIRED,
    SCHEDULED,
    MISSCHEDULED,
    READY,
    AVAILABLE,
    UPDATED,
    /** It uses up one of {@code maxUnavailable}, or of {@code maxSurge} if the set surges. */
    IN_FLUX,
    NEEDS_POD,
    /** It has pods that must go. */
    HAS_DOOMED,
    /** Its old pod is unavailable, so updating it costs nothing. */
    FREE_TO_UPDATE,
    WAITS_FOR_UPDATE;

    /** Whether the controller needs to find these nodes, and not just to count them. */
    boolean isListed() {
        return compareTo(NEEDS_POD) >= 0;
    }
}

package io.towtank.plugins.controllers.daemonset;

/** The states that a node can be in for one DaemonSet. Several can hold at once. */
enum NodeState {
    DESIRED,
    SCHEDULED,
    MISSCHEDULED,
    READY,
    AVAILABLE,
    UPDATED,
    /** In a set that surges, its old pod is available; or its new one, if it has no old one. */
    SERVED,
    /** It counts against {@code maxUnavailable}, or against {@code maxSurge} if the set surges. */
    UPDATING,
    NEEDS_POD,
    /** It has pods that must go. */
    HAS_PODS_TO_DELETE,
    /** Its old pod is unavailable, so updating it costs nothing. */
    FREE_TO_UPDATE,
    WAITS_FOR_UPDATE,
    /** Its old pod is available, but a taint keeps out the new one that a surge would start beside it. */
    WAITS_FOR_REMOVAL;

    /** Whether the controller needs to find these nodes, and not just to count them. */
    boolean isListed() {
        return compareTo(NEEDS_POD) >= 0;
    }
}

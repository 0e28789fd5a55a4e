package io.towtank.scenarios.whatif;

/** How the nodes of a loss go. */
enum LossKind {
    FAILURE,
    DRAIN,
    /** A rolling replacement of a node group, one node at a time, each after its successor is Ready. */
    UPGRADE
}

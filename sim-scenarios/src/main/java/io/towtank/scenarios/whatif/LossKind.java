package io.towtank.scenarios.whatif;

/** How the nodes of a loss go. */
enum LossKind {
    FAILURE,
    DRAIN,
    /** See {@link Upgrade}. */
    UPGRADE
}

/**
 * Infers what a dump does not state: its time, its node groups and its pods' usage. Missing workloads are inferred
 * beside their controllers, in {@code plugins.controllers.dump}.
 */
@NullMarked
package io.towtank.core.dump;

import org.jspecify.annotations.NullMarked;

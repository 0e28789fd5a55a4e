/** Moves the simulated clock while real clients are connected, and holds it until they have reacted. */
@NullMarked
package io.towtank.scenarios.server.clock;

import org.jspecify.annotations.NullMarked;

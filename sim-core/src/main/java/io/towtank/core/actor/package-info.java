/** {@link io.towtank.core.actor.Actor}, what an actor is given, and how components and plugins reach a simulation. */
@NullMarked
package io.towtank.core.actor;

import org.jspecify.annotations.NullMarked;

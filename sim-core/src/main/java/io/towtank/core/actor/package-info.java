/**
 * {@link io.towtank.core.actor.Actor}, what an actor is given, and how components and plugins reach a simulation.
 *
 * <p>An actor has the world through its {@link io.towtank.core.actor.ActorContext} alone. A {@link
 * io.towtank.core.actor.Component} is an actor with a configuration, which can be switched on and off. Components,
 * plugins and settings are all {@link io.towtank.core.actor.Extension}s.
 */
@NullMarked
package io.towtank.core.actor;

import org.jspecify.annotations.NullMarked;

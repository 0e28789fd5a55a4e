/** Runs an operator that is written with fabric8, or with the Java Operator SDK, as an actor in virtual time. */
@NullMarked
package io.towtank.scenarios.operator;

import org.jspecify.annotations.NullMarked;

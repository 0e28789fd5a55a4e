/** Puts a simulation back into an earlier state, so that many runs can share one start. */
@NullMarked
package io.towtank.scenarios.rewind;

import org.jspecify.annotations.NullMarked;

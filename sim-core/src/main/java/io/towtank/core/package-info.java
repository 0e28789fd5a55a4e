/** {@link io.towtank.core.Simulation} and its builder: what a user touches first. */
@NullMarked
package io.towtank.core;

import org.jspecify.annotations.NullMarked;

/** Decides which gaps bear on which questions. */
@NullMarked
package io.towtank.scenarios.internal.bearing;

import org.jspecify.annotations.NullMarked;

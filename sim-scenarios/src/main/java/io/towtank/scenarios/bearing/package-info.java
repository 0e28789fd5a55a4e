/** Decides which gaps bear on which questions. */
@NullMarked
package io.towtank.scenarios.bearing;

import org.jspecify.annotations.NullMarked;

/** The event loop. Not promised to stay as it is. */
@NullMarked
package io.towtank.core.engine.loop;

import org.jspecify.annotations.NullMarked;

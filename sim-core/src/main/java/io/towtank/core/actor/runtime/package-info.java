/** What stands behind an actor's context. Not promised to stay as it is. */
@NullMarked
package io.towtank.core.actor.runtime;

import org.jspecify.annotations.NullMarked;

/** The store behind the API server, with its admission and watches. Not promised to stay as it is. */
@NullMarked
package io.towtank.core.api.store;

import org.jspecify.annotations.NullMarked;

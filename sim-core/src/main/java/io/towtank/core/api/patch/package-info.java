/** Merge patches and server-side apply, on one table of merge keys. */
@NullMarked
package io.towtank.core.api.patch;

import org.jspecify.annotations.NullMarked;

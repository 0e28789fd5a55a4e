/** What pods refer to, and whether it exists in a cluster of which the input shows only a part. */
@NullMarked
package io.towtank.core.api.references;

import org.jspecify.annotations.NullMarked;

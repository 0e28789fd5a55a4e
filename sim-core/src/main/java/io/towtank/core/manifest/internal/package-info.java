/** What the reader shares with the API server. */
@NullMarked
package io.towtank.core.manifest.internal;

import org.jspecify.annotations.NullMarked;

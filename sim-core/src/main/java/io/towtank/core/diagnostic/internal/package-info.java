/** Keeps the diagnostics of one run. */
@NullMarked
package io.towtank.core.diagnostic.internal;

import org.jspecify.annotations.NullMarked;

/** Keeps the diagnostics of one run. */
@NullMarked
package io.towtank.core.diagnostic.log;

import org.jspecify.annotations.NullMarked;

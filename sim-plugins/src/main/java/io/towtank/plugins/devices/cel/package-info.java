/** The CEL expressions that select devices. No other package refers to the CEL library, which is slow to load. */
@NullMarked
package io.towtank.plugins.devices.cel;

import org.jspecify.annotations.NullMarked;

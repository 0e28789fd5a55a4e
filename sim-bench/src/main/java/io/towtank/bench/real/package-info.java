/** Runs the real control plane on loopback, and plays a scenario on it beside Towtank. */
@NullMarked
package io.towtank.bench.real;

import org.jspecify.annotations.NullMarked;

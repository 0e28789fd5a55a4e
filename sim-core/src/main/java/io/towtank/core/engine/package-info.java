/**
 * Virtual time and chance: timers, random streams and named latencies. Knows nothing of Kubernetes.
 *
 * <p>A {@link io.towtank.core.engine.Timing} gives each {@link io.towtank.core.engine.Latency} a {@link
 * io.towtank.core.engine.Range}, from which the seed draws. Wherever Towtank has a time as a {@code long}, it is
 * nanoseconds: since the epoch for a moment, and plain for a span.
 */
@NullMarked
package io.towtank.core.engine;

import org.jspecify.annotations.NullMarked;

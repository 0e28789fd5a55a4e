/** Virtual time and chance: timers, random streams and named latencies. Knows nothing of Kubernetes. */
@NullMarked
package io.towtank.core.engine;

import org.jspecify.annotations.NullMarked;

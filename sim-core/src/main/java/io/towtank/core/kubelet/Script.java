package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import org.jspecify.annotations.Nullable;

/**
 * All that one container does, with annotations, behaviours and defaults put together. A time that nobody gave is {@code
 * null}.
 *
 * @param probeDelay when its probes first pass, for want of a {@code readyAfter}
 * @param preStop how long its {@code preStop} hook sleeps
 */
record Script(
        @Nullable Range runFor,
        int exitCode,
        @Nullable Range readyAfter,
        long probeDelay,
        @Nullable Range stopAfter,
        long preStop,
        boolean pullFails,
        Curve cpu,
        Curve memory,
        @Nullable Load cpuLoad,
        @Nullable Load memoryLoad) {}

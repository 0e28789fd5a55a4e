package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import org.jspecify.annotations.Nullable;

/**
 * All that one container does, with annotations, behaviours and defaults put together. A time that nobody gave is {@code
 * null}.
 *
 * @param probeDelay when its probes first pass, for want of a {@code readyAfter}
 * @param preStop its {@code preStop} hook
 */
record ContainerPlan(
        @Nullable Range runFor,
        int exitCode,
        @Nullable Range readyAfter,
        long probeDelay,
        @Nullable Range stopAfter,
        PreStop preStop,
        boolean pullFails,
        UsageCurve cpu,
        UsageCurve memory,
        @Nullable SharedLoad cpuLoad,
        @Nullable SharedLoad memoryLoad) {}

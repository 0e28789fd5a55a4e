package io.towtank.core.kubelet;

import io.towtank.core.engine.Range;
import io.towtank.core.model.Resources;
import org.jspecify.annotations.Nullable;

/**
 * All that one container does, with annotations, behaviours and defaults put together. A time that nobody gave is {@code
 * null}.
 *
 * @param emptyDirFiles the part of its memory or disk that is files in an emptyDir
 */
record ContainerPlan(
        @Nullable Range runFor,
        int exitCode,
        @Nullable Range readyAfter,
        Probes probes,
        LifecycleHook postStart,
        @Nullable Range stopAfter,
        LifecycleHook preStop,
        ImagePull pull,
        UsageCurve cpu,
        UsageCurve memory,
        @Nullable SharedLoad cpuLoad,
        @Nullable SharedLoad memoryLoad,
        UsageCurve disk,
        UsageCurve emptyDirFiles,
        double overloadAt) {
    UsageCurve usage(String resource) {
        return resource.equals(Resources.CPU) ? cpu : memory;
    }

    ContainerPlan using(String resource, UsageCurve curve) {
        return using(resource, curve, emptyDirFiles);
    }

    ContainerPlan using(String resource, UsageCurve curve, UsageCurve files) {
        return new ContainerPlan(
                runFor,
                exitCode,
                readyAfter,
                probes,
                postStart,
                stopAfter,
                preStop,
                pull,
                resource.equals(Resources.CPU) ? curve : cpu,
                resource.equals(Resources.MEMORY) ? curve : memory,
                cpuLoad,
                memoryLoad,
                resource.equals(Resources.EPHEMERAL_STORAGE) ? curve : disk,
                files,
                overloadAt);
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.internal.text.Words;
import io.towtank.core.manifest.Input;
import java.util.List;
import java.util.function.Consumer;

/** Checks the names in a {@code KubeletConfiguration}, most of whose fields have no bearing on a simulation. */
final class ConfigFields {
    private static final List<String> KNOWN = List.of("""
        apiVersion kind metadata towtank address allowedUnsafeSysctls authentication authorization cgroupDriver
        cgroupRoot cgroupsPerQOS clusterDNS clusterDomain configMapAndSecretChangeDetectionStrategy
        containerLogMaxFiles containerLogMaxSize containerLogMaxWorkers containerLogMonitorInterval
        containerRuntimeEndpoint contentType cpuCFSQuota cpuCFSQuotaPeriod cpuManagerPolicy cpuManagerPolicyOptions
        cpuManagerReconcilePeriod crashLoopBackOff enableContentionProfiling enableControllerAttachDetach
        enableDebugFlagsHandler enableDebuggingHandlers enableProfilingHandler enableServer enableSystemLogHandler
        enableSystemLogQuery enforceNodeAllocatable eventBurst eventRecordQPS evictionHard evictionMaxPodGracePeriod
        evictionMinimumReclaim evictionPressureTransitionPeriod evictionSoft evictionSoftGracePeriod failCgroupV1
        failSwapOn featureGates fileCheckFrequency hairpinMode healthzBindAddress healthzPort httpCheckFrequency
        imageGCHighThresholdPercent imageGCLowThresholdPercent imageMaximumGCAge imageMinimumGCAge
        imagePullCredentialsVerificationPolicy imageServiceEndpoint iptablesDropBit iptablesMasqueradeBit
        kernelMemcgNotification kubeAPIBurst kubeAPIQPS kubeReserved kubeReservedCgroup kubeletCgroups
        localStorageCapacityIsolation logging makeIPTablesUtilChains maxOpenFiles maxParallelImagePulls maxPods
        memoryManagerPolicy memorySwap memoryThrottlingFactor mergeDefaultEvictionSettings nodeLeaseDurationSeconds
        nodeStatusMaxImages nodeStatusReportFrequency nodeStatusUpdateFrequency oomScoreAdj podCIDR podLogsDir
        podPidsLimit podsPerCore port preloadedImagesVerificationAllowlist protectKernelDefaults providerID
        qosReserved readOnlyPort registerNode registerWithTaints registryBurst registryPullQPS reservedMemory
        reservedSystemCPUs resolvConf rotateCertificates runOnce runtimeRequestTimeout seccompDefault
        serializeImagePulls serverTLSBootstrap showHiddenMetricsForVersion shutdownGracePeriod
        shutdownGracePeriodByPodPriority shutdownGracePeriodCriticalPods singleProcessOOMKill staticPodPath
        staticPodURL staticPodURLHeader streamingConnectionIdleTimeout syncFrequency systemCgroups systemReserved
        systemReservedCgroup tlsCertFile tlsCipherSuites tlsMinVersion tlsPrivateKeyFile topologyManagerPolicy
        topologyManagerPolicyOptions topologyManagerScope tracing userNamespaces volumePluginDir
        volumeStatsAggPeriod\
        """.replace('\n', ' ').split(" "));

    private static final List<String> REFUSING_MANAGERS =
            List.of("cpuManagerPolicy", "memoryManagerPolicy", "topologyManagerPolicy");

    private ConfigFields() {}

    /** Refuses a slip of the keyboard. Any other unknown field may be of a newer kubelet, and earns a warning. */
    static void check(Input config, Consumer<String> warnings) {
        config.entries().forEach((name, value) -> {
            if (!KNOWN.contains(name)) {
                if (Words.nearest(name, KNOWN) != null) {
                    throw value.error(Words.unknown("field", name, KNOWN));
                }
                warnings.accept(value.error("is unknown, and ignored").getMessage());
            } else if (REFUSING_MANAGERS.contains(name)) {
                warnIf(!value.string("none").matches("[nN]one|"), value, "it refuses no pod", warnings);
            }
        });
        warnIf(
                !config.get("cpuCFSQuota").bool(true),
                config.get("cpuCFSQuota"),
                "CPU limits hold all the same",
                warnings);
        Input swap = config.get("memorySwap").get("swapBehavior");
        warnIf(swap.string("").equals("LimitedSwap"), swap, "no container swaps", warnings);
        Input lease = config.get("nodeLeaseDurationSeconds");
        long seconds = lease.or(0L, Input::number);
        warnIf(seconds != 0 && seconds != 40, lease, "the lease is renewed every 10s", warnings);
        Input gate = config.get("featureGates").get("ReduceDefaultCrashLoopBackOffDecay");
        warnIf(gate.bool(false), gate, "the restart back-off begins at 10s", warnings);
    }

    private static void warnIf(boolean differs, Input field, String effect, Consumer<String> warnings) {
        if (differs) {
            warnings.accept(field.error("is not modelled, so " + effect).getMessage());
        }
    }
}

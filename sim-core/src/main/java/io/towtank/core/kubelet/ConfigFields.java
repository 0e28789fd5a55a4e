package io.towtank.core.kubelet;

import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.text.Words;
import java.util.List;

/** Checks the names in a {@code KubeletConfiguration}, most of whose fields have no bearing on a simulation. */
final class ConfigFields {
    private static final Gap SETTING = new Gap(
            "kubelet-setting",
            "A `KubeletConfiguration` has a CPU, memory or topology manager that can refuse pods, swap, `cpuCFSQuota: false`, a `staticPodURL`, another lease duration, or the shorter crash-loop back-off.");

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

    private ConfigFields() {}

    /** Rejects what looks like a typo. Other unknown fields may be a newer kubelet's, and get a warning. */
    static void check(Input config, Reporter reporter) {
        config.entries().forEach((name, value) -> {
            if (!KNOWN.contains(name)) {
                if (Words.nearest(name, KNOWN) != null) {
                    throw value.error(Words.unknown("field", name, KNOWN));
                }
                reporter.mistake("unknown-field", value.error("is unknown, and ignored"));
            }
        });
        Input cpus = config.get("cpuManagerPolicyOptions");
        gapIf(cpus.has("full-pcpus-only") || cpus.has("strict-cpu-reservation"), cpus, "it refuses no pod", reporter);
        for (String name : List.of("memoryManagerPolicy", "topologyManagerPolicy")) {
            Input policy = config.get(name);
            gapIf(!policy.string("").matches("[nN]one|best-effort|"), policy, "it refuses no pod", reporter);
        }
        Input url = config.get("staticPodURL");
        gapIf(!url.string("").isEmpty(), url, "its pods do not run", reporter);
        gapIf(
                !config.get("cpuCFSQuota").bool(true),
                config.get("cpuCFSQuota"),
                "CPU limits hold all the same",
                reporter);
        Input swap = config.get("memorySwap").get("swapBehavior");
        gapIf(swap.string("").equals("LimitedSwap"), swap, "no container swaps", reporter);
        Input lease = config.get("nodeLeaseDurationSeconds");
        long seconds = lease.or(0L, Input::number);
        gapIf(seconds != 0 && seconds != 40, lease, "the lease is renewed every 10s", reporter);
        Input gate = config.get("featureGates").get("ReduceDefaultCrashLoopBackOffDecay");
        gapIf(gate.bool(false), gate, "the restart back-off begins at 10s", reporter);
    }

    private static void gapIf(boolean differs, Input field, String effect, Reporter reporter) {
        if (differs) {
            reporter.report(SETTING.everywhere(field.error("is not modelled, so " + effect)));
        }
    }
}

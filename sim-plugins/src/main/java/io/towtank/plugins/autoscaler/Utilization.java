package io.towtank.plugins.autoscaler;

import io.towtank.core.model.Gpus;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Resources;
import io.towtank.core.scheduler.NodeInfo;
import java.math.BigDecimal;

/** The fractions of a node's allocatable that its pods request. On a node with GPUs, only the GPUs count; on one with devices, only its fullest pool. */
record Utilization(double cpu, double memory, double gpu, double devices, String dominantResource) {
    static Utilization of(NodeInfo node, AutoscalingContext context) {
        Options.Eligibility options = context.options.eligibility;
        long now = context.now();
        String gpu = Gpus.resourceIn(node.node().allocatable());
        if (gpu != null) {
            return new Utilization(0, 0, share(node, gpu, options, now), 0, gpu);
        }
        NodeDevices.PoolUsage pool = context.devices.fullestPool(node);
        if (pool != null) {
            return new Utilization(0, 0, 0, pool.share(), pool.pool());
        }
        if (ProviderLabels.awaitsGpus(node.node())) {
            return new Utilization(0, 0, 0, 0, Gpus.RESOURCES.get(0));
        }
        double cpu = share(node, Resources.CPU, options, now);
        double memory = share(node, Resources.MEMORY, options, now);
        return new Utilization(cpu, memory, 0, 0, cpu > memory ? Resources.CPU : Resources.MEMORY);
    }

    private static double share(NodeInfo node, String resource, Options.Eligibility options, long now) {
        long allocatable = node.allocatable(resource);
        if (allocatable == 0) {
            return Double.NaN;
        }
        long requested = node.requested(resource);
        for (Pod pod : node.pods()) {
            boolean ignored =
                    (options.ignoreDaemonSets() && Pods.isDaemon(pod)) || (options.ignoreMirrors() && pod.isMirror());
            if (ignored || Pods.isLongTerminating(pod, now)) {
                long amount = pod.spec().requests().get(resource);
                requested -= amount;
                allocatable -= ignored ? amount : 0;
            }
        }
        return requested == 0 ? 0 : (double) requested / (double) allocatable;
    }

    double value() {
        return Math.max(Math.max(gpu, devices), Math.max(cpu, memory));
    }

    boolean isLow(Options.Eligibility options) {
        return value() <= (Gpus.RESOURCES.contains(dominantResource) ? options.gpuThreshold() : options.threshold());
    }

    /** Formats as Go prints upstream's struct. */
    @Override
    public String toString() {
        return "{" + format(cpu) + " " + format(memory) + " " + format(gpu) + " " + format(devices) + " "
                + dominantResource + " " + format(value()) + "}";
    }

    private static String format(double share) {
        return Double.isFinite(share)
                ? BigDecimal.valueOf(share).stripTrailingZeros().toPlainString()
                : "NaN";
    }
}

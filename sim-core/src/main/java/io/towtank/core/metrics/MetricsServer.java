package io.towtank.core.metrics;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Gap;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.kubelet.ContainerUsage;
import io.towtank.core.kubelet.StatsProvider;
import io.towtank.core.kubelet.Usage;
import io.towtank.core.model.Node;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums the usage that the kubelets report for their running containers. */
public final class MetricsServer implements Metrics {
    private static final Gap CPU = Gap.hindrance(
            "cpu-contention",
            "An autoscaler, the descheduler or a client reads the CPU of a node whose pods use more than it has.");

    private final ActorContext world;
    private final StatsProvider stats;
    private final Reporter reporter;
    private boolean warnedOfCpu;

    public MetricsServer(ActorContext world, StatsProvider stats, Reporter reporter) {
        this.world = world;
        this.stats = stats;
        this.reporter = reporter;
    }

    @Override
    public Metrics reportingTo(Reporter others) {
        return new MetricsServer(world, stats.reportingTo(others), others);
    }

    @Override
    public @Nullable Usage usageOf(Pod pod) {
        return usageOf(pod, stats.running(pod));
    }

    @Override
    public @Nullable Usage usageOf(Pod pod, String container) {
        List<ContainerUsage> running = stats.running(pod);
        running.removeIf(each -> !each.spec().name().equals(container));
        return usageOf(pod, running);
    }

    @Override
    public @Nullable Usage usageOf(Node node) {
        if (stats.isSilent(node)) {
            return null;
        }
        Usage usage = sum(stats.running(node));
        checkContention(node, usage);
        return usage;
    }

    private @Nullable Usage usageOf(Pod pod, List<ContainerUsage> running) {
        if (running.isEmpty()) {
            return null;
        }
        Usage usage = sum(running);
        long requested = 0;
        for (ContainerUsage container : running) {
            requested += container.spec().requests().cpu();
        }
        // However crowded a real node is, containers get the CPU that they request.
        Node node = warnedOfCpu || usage.cpu() <= requested ? null : stats.hostOf(pod);
        if (node != null) {
            checkContention(node, sum(stats.running(node)));
        }
        return usage;
    }

    private void checkContention(Node node, Usage usage) {
        long capacity = Math.max(node.capacity().cpu(), node.allocatable().cpu());
        if (!warnedOfCpu && capacity > 0 && usage.cpu() > capacity) {
            warnedOfCpu = true;
            String text = "pods use more CPU than their node has; contention is not modelled, so metrics and"
                    + " autoscalers see more than real pods could get";
            reporter.report(CPU.about(node.key(), text).affectingAll());
        }
    }

    @Override
    public long steadyUntil(Pod pod) {
        return earliest(stats.running(pod));
    }

    @Override
    public long steadyUntil(Node node) {
        return earliest(stats.running(node));
    }

    @Override
    public long linearUntil(Node node) {
        long until = Times.FOREVER;
        for (ContainerUsage container : stats.running(node)) {
            until = Math.min(until, container.allLinearUntil(world.now()));
        }
        return until;
    }

    @Override
    public void onChange(ActorContext listener, Runnable action) {
        stats.onChange(listener, action);
    }

    private Usage sum(List<ContainerUsage> containers) {
        Usage sum = Usage.NONE;
        for (ContainerUsage container : containers) {
            sum = sum.plus(container.usageAt(world.now()));
        }
        return sum;
    }

    private long earliest(List<ContainerUsage> containers) {
        long until = Times.FOREVER;
        for (ContainerUsage container : containers) {
            until = Math.min(until, container.steadyUntil(world.now()));
        }
        return until;
    }
}

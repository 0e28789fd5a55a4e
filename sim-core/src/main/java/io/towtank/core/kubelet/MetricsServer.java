package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Container;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads usage off the running containers. Where no kubelet runs, a pod in phase Running counts as running since time 0. */
final class MetricsServer implements Metrics {
    private final KubeletEnvironment shared;
    private final MachineManager machines;
    private final ContainerPlans plans;
    private final Reporter reporter;
    private boolean warnedOfCpu;

    /** A container that is assumed to run because its pod's phase is Running. */
    private static final class Assumed extends ContainerUsage {
        Assumed(Container spec, ContainerPlan plan, long since) {
            super(spec, plan);
            startCurves(since);
        }

        @Override
        void replan() {
            // Without a kubelet nothing acts on its memory.
        }
    }

    MetricsServer(KubeletEnvironment shared, MachineManager machines) {
        this(shared, machines, shared.plans, shared.world);
    }

    private MetricsServer(KubeletEnvironment shared, MachineManager machines, ContainerPlans plans, Reporter reporter) {
        this.shared = shared;
        this.machines = machines;
        this.plans = plans;
        this.reporter = reporter;
    }

    @Override
    public Metrics reportingTo(Reporter others) {
        return new MetricsServer(shared, machines, plans.reportingTo(others), others);
    }

    @Override
    public @Nullable Usage usageOf(Pod pod) {
        List<ContainerUsage> running = running(pod);
        return usageOf(pod, running);
    }

    @Override
    public @Nullable Usage usageOf(Pod pod, String container) {
        List<ContainerUsage> running = running(pod);
        running.removeIf(each -> !each.spec.name().equals(container));
        return usageOf(pod, running);
    }

    @Override
    public @Nullable Usage usageOf(Node node) {
        if (shared.silent.contains(node.name())) {
            return null;
        }
        Usage usage = sum(running(node));
        warnedOfCpu = warnedOfCpu || KubeletGaps.inCpu(usage.cpu(), node, reporter);
        return usage;
    }

    private @Nullable Usage usageOf(Pod pod, List<ContainerUsage> running) {
        if (running.isEmpty()) {
            return null;
        }
        Usage usage = sum(running);
        long requested = 0;
        for (ContainerUsage container : running) {
            requested += container.spec.requests().cpu();
        }
        // However crowded a real node is, containers get the CPU that they request.
        Machine machine = warnedOfCpu || usage.cpu() <= requested ? null : machines.peek(pod.nodeName());
        if (machine != null && machine.kubelet() != null) {
            warnedOfCpu = KubeletGaps.inCpu(sum(running(machine.node())).cpu(), machine.node(), reporter);
        }
        return usage;
    }

    @Override
    public long steadyUntil(Pod pod) {
        return earliest(running(pod));
    }

    @Override
    public long steadyUntil(Node node) {
        return earliest(running(node));
    }

    @Override
    public long linearUntil(Node node) {
        long until = Times.FOREVER;
        for (ContainerUsage container : running(node)) {
            until = Math.min(until, container.allLinearUntil(shared.world.now()));
        }
        return until;
    }

    @Override
    public void onChange(ActorContext listener, Runnable action) {
        shared.onUsageChange(listener, action);
    }

    private List<ContainerUsage> running(Pod pod) {
        List<ContainerUsage> found = new ArrayList<>(2);
        Machine machine = machines.peek(pod.nodeName());
        if (machine == null || shared.silent.contains(pod.nodeName())) {
            return found;
        }
        Kubelet kubelet = machine.kubelet();
        if (kubelet != null) {
            collect(kubelet.workerOf(pod), found);
        } else if (pod.phase() == Phase.RUNNING) {
            List<ContainerPlan> all = plans.of(pod);
            for (int i = 0; i < all.size(); i++) {
                Container spec = pod.spec().allContainers().get(i);
                if (spec.role() != Container.Role.INIT) {
                    KubeletGaps.inAssumption(pod, all.get(i), reporter);
                    found.add(new Assumed(spec, all.get(i), shared.world.startTime()));
                }
            }
        }
        return found;
    }

    private List<ContainerUsage> running(Node node) {
        List<ContainerUsage> found = new ArrayList<>();
        Machine machine = machines.peek(node.name());
        if (machine == null || shared.silent.contains(node.name())) {
            return found;
        }
        Kubelet kubelet = machine.kubelet();
        if (kubelet != null) {
            kubelet.workers().forEach(worker -> collect(worker, found));
            return found;
        }
        shared.podsOn(node.name()).forEach(pod -> found.addAll(running(pod)));
        return found;
    }

    private static void collect(@Nullable PodWorker worker, List<ContainerUsage> into) {
        if (worker != null) {
            for (ContainerRun container : worker.containers) {
                if (container.isRunning()) {
                    into.add(container);
                }
            }
        }
    }

    private Usage sum(List<ContainerUsage> containers) {
        Usage sum = Usage.NONE;
        for (ContainerUsage container : containers) {
            sum = sum.plus(container.usageAt(shared.world.now()));
        }
        return sum;
    }

    private long earliest(List<ContainerUsage> containers) {
        long until = Times.FOREVER;
        for (ContainerUsage container : containers) {
            until = Math.min(until, container.steadyUntil(shared.world.now()));
        }
        return until;
    }
}

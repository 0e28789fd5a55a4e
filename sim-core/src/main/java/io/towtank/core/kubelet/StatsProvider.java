package io.towtank.core.kubelet;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.Container;
import io.towtank.core.model.Node;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a metrics server reads of the kubelets: their containers and their usage. Where no kubelet runs, a pod in
 * phase Running counts as running since time 0.
 */
public final class StatsProvider {
    private final KubeletEnvironment shared;
    private final MachineManager machines;
    private final ContainerPlans plans;
    private final Reporter reporter;

    StatsProvider(KubeletEnvironment shared, MachineManager machines, ContainerPlans plans, Reporter reporter) {
        this.shared = shared;
        this.machines = machines;
        this.plans = plans;
        this.reporter = reporter;
    }

    /** Returns a view whose warnings go to that reporter, and that marks no behaviour as used. */
    public StatsProvider reportingTo(Reporter others) {
        return new StatsProvider(shared, machines, plans.reportingTo(others), others);
    }

    public void onChange(ActorContext listener, Consumer<Pod> onPod, Runnable onAny) {
        shared.onUsageChange(listener, onPod, onAny);
    }

    /** A number that grows with each change that may concern any pod. */
    long era() {
        return shared.usageEra();
    }

    public boolean isSilent(Node node) {
        return machines.isSilent(node.name());
    }

    /** Makes the containers remember their usage for that long. */
    public void keep(long span) {
        shared.keepStats(span);
    }

    public PodStats follow(Pod pod) {
        return new PodStats(this, pod);
    }

    public List<ContainerStats> of(Pod pod) {
        List<ContainerStats> found = new ArrayList<>(2);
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
                    found.add(Demand.starting(spec, all.get(i), shared.world.startTime(), shared.world.startTime()));
                }
            }
        }
        return found;
    }

    public List<ContainerStats> of(Node node) {
        List<ContainerStats> found = new ArrayList<>();
        Machine machine = machines.peek(node.name());
        if (machine == null || shared.silent.contains(node.name())) {
            return found;
        }
        Kubelet kubelet = machine.kubelet();
        if (kubelet != null) {
            kubelet.usage().recentWorkers().forEach(worker -> collect(worker, found));
            return found;
        }
        shared.podsOn(node.name()).forEach(pod -> found.addAll(of(pod)));
        return found;
    }

    private static void collect(@Nullable PodWorker worker, List<ContainerStats> into) {
        if (worker != null) {
            Collections.addAll(into, worker.containers);
        }
    }
}

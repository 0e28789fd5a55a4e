package io.towtank.core.kubelet;

import io.towtank.core.actor.Alarm;
import io.towtank.core.engine.Range;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Times;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps a share of a load for each pod that has yet to come up for the first time. In a cluster that has been running,
 * the first pod to turn Ready does not carry the whole load. The shares of pods that fail to come go to the others.
 */
final class FirstArrivals {
    /** How much longer than the slowest pod so far the next may take. */
    private static final long PATIENCE = 30 * Times.SECOND;

    private final SharedLoad load;
    private final Behaviour behaviour;
    private final KubeletEnvironment shared;
    private final Alarm givingUp;
    private final long origin;
    private final Set<ContainerUsage> seen = new HashSet<>();
    private boolean begun;
    private int awaited;
    private long slowest;

    FirstArrivals(SharedLoad load, Behaviour behaviour, KubeletEnvironment shared, Runnable onGivingUp) {
        this.load = load;
        this.behaviour = behaviour;
        this.shared = shared;
        this.givingUp = new Alarm(shared.world, () -> {
            awaited = 0;
            seen.clear();
            onGivingUp.run();
        });
        this.origin = shared.world.now();
    }

    int awaited() {
        return awaited;
    }

    void arrived(ContainerUsage container) {
        long now = shared.world.now();
        if (!begun) {
            begun = true;
            // Pods that run already, in a dump or when a step adds the load, share it as they are.
            awaited = now == origin && container.worker.pod().phase() == Phase.RUNNING ? 0 : countWanted();
        }
        if (awaited == 0 || !seen.add(container)) {
            return;
        }
        awaited--;
        givingUp.cancel();
        Range declared = container.plan.readyAfter();
        long took = now - Math.max(origin, container.worker.pod().meta().creationTime());
        slowest = Math.max(slowest, took);
        if (declared != null && declared.max() != Times.FOREVER) {
            slowest = Math.max(slowest, declared.max());
        }
        if (awaited == 0) {
            seen.clear();
        } else {
            givingUp.ringBy(now + slowest + PATIENCE);
        }
    }

    private int countWanted() {
        ContainerPlans plans = shared.plans.reportingTo(diagnostic -> {});
        return shared.ledger.sumOverWorkloads(
                behaviour.namespaceOrAll(),
                behaviour.selector(),
                (workload, sample, wanted) -> members(plans, sample)
                        * (wanted == 0 ? 0 : Math.max(wanted, shared.hpaTargets.minReplicas(workload))));
    }

    private int members(ContainerPlans plans, Pod pod) {
        return (int) plans.of(pod).stream()
                .filter(plan -> load.equals(plan.cpuLoad()) || load.equals(plan.memoryLoad()))
                .count();
    }
}

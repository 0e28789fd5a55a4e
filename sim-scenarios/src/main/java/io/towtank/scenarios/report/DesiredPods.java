package io.towtank.scenarios.report;

import io.towtank.core.Simulation;
import io.towtank.core.availability.Account;
import io.towtank.core.availability.Availability;
import io.towtank.core.availability.Workloads;
import io.towtank.core.availability.ledger.Jobs;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pods that a workload or Service wants, and those that it has, whether or not they serve. */
record DesiredPods(Unstructured subject, int wanted, List<Pod> pods) {
    /** Null for an object that neither runs nor selects pods. */
    static @Nullable DesiredPods of(Simulation simulation, Unstructured subject) {
        Availability availability = simulation.availability();
        boolean job = subject.kind().equals(Kind.JOB);
        if (job || subject.kind().equals(Kind.REPLICA_SET)) {
            // These may belong to a larger workload, and availability is recorded only for that one.
            List<Pod> pods = availability.podsOf(Workloads.of(simulation.server(), subject)).stream()
                    .filter(pod -> isControlledBy(pod, subject))
                    .toList();
            int wanted = job ? Jobs.wanted(subject) : subject.replicas();
            return new DesiredPods(subject, subject.isTerminating() ? 0 : wanted, pods);
        }
        Account account = availability.of(subject.key());
        return account == null ? null : new DesiredPods(subject, account.wanted(), availability.podsOf(subject.key()));
    }

    static boolean isControlledBy(ApiObject object, ApiObject controller) {
        Owner owner = object.meta().controller();
        return owner != null && owner.uid().equals(controller.uid());
    }

    /** How many more pods would have to be created. */
    int absent() {
        return Math.max(0, wanted - (int) pods.stream().filter(Pod::isActive).count());
    }
}

package io.towtank.scenarios.assertj;

import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import io.towtank.core.model.Unstructured;
import io.towtank.scenarios.targets.Names;
import java.util.List;
import org.assertj.core.api.AbstractAssert;

/** Assertions on a Deployment, StatefulSet or DaemonSet, by its status as its controller last wrote it. */
public final class WorkloadAssert extends AbstractAssert<WorkloadAssert, Unstructured> {
    private final FailureMessages messages;

    WorkloadAssert(FailureMessages messages, Unstructured workload) {
        super(workload, WorkloadAssert.class);
        this.messages = messages;
    }

    /** It wants that many pods, as an autoscaler may have set it. */
    public WorkloadAssert hasReplicas(int replicas) {
        return expect(wanted() == replicas, "to want " + replicas + " replicas");
    }

    /** Exactly that many of its pods, of any template, are Ready. */
    public WorkloadAssert hasReadyReplicas(int replicas) {
        return expect(count("readyReplicas", "numberReady") == replicas, "to have " + replicas + " ready replicas");
    }

    /** All the pods that it wants are of its present template and available, and no others are left. */
    public WorkloadAssert isRolledOut() {
        return expect(
                actual.status().number("observedGeneration", 0) >= actual.meta().generation()
                        && count("replicas", "currentNumberScheduled") == wanted()
                        && count("updatedReplicas", "updatedNumberScheduled") == wanted()
                        && count("availableReplicas", "numberAvailable") == wanted(),
                "to be rolled out");
    }

    /** The pods that its selector picks. */
    public PodsAssert pods() {
        return new PodsAssert(messages, Selection.of("pod", "of " + Names.of(actual.key()), itsPods()))
                .as(info.description());
    }

    private long wanted() {
        return isDaemonSet() ? actual.status().number("desiredNumberScheduled", 0) : actual.replicas();
    }

    private long count(String usual, String ofDaemonSet) {
        return actual.status().number(isDaemonSet() ? ofDaemonSet : usual, 0);
    }

    private boolean isDaemonSet() {
        return actual.kind().equals(Kind.DAEMON_SET);
    }

    private List<Pod> itsPods() {
        return messages.simulation().server().list(Kind.POD).stream()
                .filter(pod -> pod.namespace().equals(actual.namespace())
                        && actual.selector().matches(pod.labels()))
                .toList();
    }

    private WorkloadAssert expect(boolean holds, String expected) {
        if (holds) {
            return this;
        }
        String found = wanted() + " wanted, " + count("updatedReplicas", "updatedNumberScheduled") + " up to date and "
                + count("readyReplicas", "numberReady") + " ready";
        throw messages.failure(info, Names.of(actual.key()) + " " + expected, found, () -> {
            StringBuilder text = new StringBuilder();
            actual.conditions()
                    .all()
                    .forEach(each -> text.append("  " + each.type() + "=" + each.status() + " " + each.reason() + ": "
                            + each.message() + "\n"));
            return text + messages.pods(itsPods()) + messages.why(List.of(actual));
        });
    }
}

package io.towtank.scenarios.change;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a workload's rollout from its status, as {@code kubectl rollout status} does. */
final class RolloutStatus {
    private RolloutStatus() {}

    /** How far an unfinished rollout has come. One that waits for a person, by a pause or a partition, is finished. */
    static Optional<String> stall(@Nullable ApiObject object) {
        if (!(object instanceof Unstructured workload) || workload.isTerminating()) {
            return Optional.empty();
        }
        Fields spec = workload.spec();
        Fields status = workload.status();

        if (waitsForAPerson(spec)) {
            return Optional.empty();
        }
        if (workload.kind().equals(Kind.DEPLOYMENT)) {
            return stallWith(status.number("replicas", 0) - status.number("updatedReplicas", 0));
        }
        if (workload.kind().equals(Kind.STATEFUL_SET)) {
            long due = workload.replicas()
                    - spec.object("updateStrategy").object("rollingUpdate").number("partition", 0);
            return Objects.equals(status.get("currentRevision"), status.get("updateRevision"))
                    ? Optional.empty()
                    : stallWith(Math.min(due, status.number("replicas", 0)) - status.number("updatedReplicas", 0));
        }
        if (workload.kind().equals(Kind.DAEMON_SET)) {
            return stallWith(status.number("currentNumberScheduled", 0) - status.number("updatedNumberScheduled", 0));
        }
        return Objects.equals(status.get("abort"), true)
                ? Optional.of("the rollout is aborted: " + status.get("message"))
                : Optional.empty();
    }

    private static Optional<String> stallWith(long oldPods) {
        return oldPods > 0
                ? Optional.of(
                        "the rollout stalls with " + oldPods + (oldPods == 1 ? " old pod left" : " old pods left"))
                : Optional.empty();
    }

    private static boolean waitsForAPerson(Fields spec) {
        return Objects.equals(spec.get("paused"), true) || isOnDelete(spec);
    }

    static boolean isOnDelete(Fields spec) {
        return spec.get("updateStrategy") instanceof Fields strategy
                && Objects.equals(strategy.get("type"), "OnDelete");
    }

    /** Whether it is a suspended Job, or has pods of which none has its template. */
    static boolean isUntried(@Nullable ApiObject object) {
        if (object instanceof Unstructured job && job.kind().equals(Kind.JOB)) {
            return job.spec().bool("suspend", false);
        }
        if (!(object instanceof Unstructured workload)
                || !List.of(Kind.DEPLOYMENT, Kind.STATEFUL_SET, Kind.DAEMON_SET).contains(workload.kind())) {
            return false;
        }
        Fields status = workload.status();
        return stall(object).isEmpty()
                && status.number("replicas", 0) + status.number("currentNumberScheduled", 0) > 0
                && status.number("updatedReplicas", 0) + status.number("updatedNumberScheduled", 0) == 0;
    }

    /** The setting by which an update takes the last pod away, as the end of a sentence; or an empty text. */
    static String whyNoPodIsLeft(@Nullable ApiObject object) {
        if (!(object instanceof Unstructured workload)) {
            return "";
        }
        if (workload.kind().equals(Kind.DEPLOYMENT)) {
            Fields strategy = workload.spec().object("strategy");
            return strategy.string("type", "").equals("Recreate")
                    ? ", and its strategy is Recreate"
                    : ", and its maxUnavailable is "
                            + strategy.object("rollingUpdate").get("maxUnavailable") + " of " + workload.replicas()
                            + " replicas";
        }
        return workload.kind().equals(Kind.STATEFUL_SET) && workload.replicas() == 1
                ? ", as a StatefulSet ends its only pod before it starts the next"
                : "";
    }
}

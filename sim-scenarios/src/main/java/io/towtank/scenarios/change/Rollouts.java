package io.towtank.scenarios.change;

import io.towtank.core.model.Unstructured;
import java.util.Optional;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Fields;
import io.towtank.core.model.ApiObject;

/** Reads a workload's rollout from its status, as {@code kubectl rollout status} does. */
final class Rollouts {
    private Rollouts() {}

    /** How far an unfinished rollout has come. One that waits for a person, by a pause or a partition, is finished. */
    static Optional<String> stall(@Nullable ApiObject object) {
        if (!(object instanceof Unstructured workload) || workload.isTerminating()) {
            return Optional.empty();
        }
        Fields spec = workload.spec();
        Fields status = workload.status();
        Fields strategy = spec.object("updateStrategy");
        if (Objects.equals(spec.get("paused"), true) || strategy.string("type", "").equals("OnDelete")) {
            return Optional.empty();
        }
        if (workload.kind().equals(Kind.DEPLOYMENT)) {
            long updated = status.number("updatedReplicas", 0);
            return stallIf(updated < status.number("replicas", 0), updated, workload.replicas());
        }
        if (workload.kind().equals(Kind.STATEFUL_SET)) {
            long due = workload.replicas() - strategy.object("rollingUpdate").number("partition", 0);
            long updated = status.number("updatedReplicas", 0);
            return stallIf(
                    updated < due && !Objects.equals(status.get("currentRevision"), status.get("updateRevision")),
                    updated,
                    due);
        }
        if (workload.kind().equals(Kind.DAEMON_SET)) {
            long updated = status.number("updatedNumberScheduled", 0);
            return stallIf(
                    updated < status.number("currentNumberScheduled", 0),
                    updated,
                    status.number("desiredNumberScheduled", 0));
        }
        return Objects.equals(status.get("abort"), true)
                ? Optional.of("the rollout is aborted: " + status.get("message"))
                : Optional.empty();
    }

    private static Optional<String> stallIf(boolean unfinished, long updated, long due) {
        return unfinished
                ? Optional.of("the rollout stalls with " + updated + " of " + due + " pods updated")
                : Optional.empty();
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

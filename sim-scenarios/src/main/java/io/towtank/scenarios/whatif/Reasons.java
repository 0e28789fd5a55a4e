package io.towtank.scenarios.whatif;

import io.towtank.core.Simulation;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.admission.Admission;
import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.journal.Event;
import io.towtank.core.model.BudgetStatus;
import io.towtank.core.model.Condition;
import io.towtank.core.model.ContainerState;
import io.towtank.core.model.ContainerStatus;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Node;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Phase;
import io.towtank.core.model.Pod;
import io.towtank.core.model.PodClaim;
import io.towtank.core.model.SpreadConstraint;
import io.towtank.core.model.Taint;
import io.towtank.core.model.Unstructured;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Explains why a workload has not recovered. It names no lost node, so the text also holds for an equivalent node. */
record Reasons(
        Simulation cluster,
        Set<String> lost,
        boolean drained,
        Map<Key<?>, Event> failedCreates,
        Map<Key<?>, Key<?>> failedAttaches) {
    private static final List<Kind<?>> REPLACING =
            List.of(Kind.REPLICA_SET, Kind.STATEFUL_SET, Kind.JOB, Kind.REPLICATION_CONTROLLER, Kind.DAEMON_SET);

    /** Returns the scheduler's message for an unscheduled pod, plus the spread constraints, which it omits. */
    static String unscheduled(Pod pod) {
        Condition scheduled = pod.status().conditions().get(Condition.POD_SCHEDULED);
        if (scheduled == null || scheduled.message().isEmpty()) {
            if (PodClaim.anyIn(pod)) {
                return "the pod has not been tried, as one of its ResourceClaims or their templates is missing or refused";
            }
            return "no scheduler named " + pod.spec().schedulerName() + " has tried to place the pod";
        }
        String constraints = pod.spec().spreadConstraints().stream()
                .filter(SpreadConstraint::hard)
                .map(each -> "maxSkew " + each.maxSkew() + " over " + each.topologyKey())
                .collect(Collectors.joining(", "));
        return scheduled.message().contains("topology spread") && !constraints.isEmpty()
                ? scheduled.message() + " Its topologySpreadConstraints: " + constraints + "."
                : scheduled.message();
    }

    String missing(WorkloadTracker tracker) {
        if (tracker.failure != null) {
            return tracker.failure;
        }
        Pod pending = first(tracker, pod -> pod.isActive() && !pod.isBound());
        if (pending != null) {
            return unscheduled(pending);
        }
        if (first(tracker, pod -> pod.phase() == Phase.PENDING && pod.key().equals(failedAttaches.get(tracker.key)))
                != null) {
            return diskHeld(tracker);
        }
        Event failedCreate = failedCreates.get(tracker.key);
        if (tracker.wasDown || tracker.pods.isEmpty()) {
            return notStarted(tracker, failedCreate);
        }
        Owner owner = tracker.pods.get(0).meta().controller();
        if (owner == null) {
            return "a bare pod has no controller to replace it";
        }
        if (REPLACING.stream().noneMatch(owner::is)
                && !cluster.isActedOn(Kind.namespaced(owner.apiVersion(), owner.kind()))) {
            return "its controller, a " + owner.kind() + ", is not simulated; the real one may replace the pod";
        }
        ApiServer server = cluster.server();
        if (REPLACING.stream().anyMatch(owner::is)
                && server.get(server.kind(owner.apiVersion(), owner.kind()).key(tracker.key.namespace(), owner.name()))
                        == null) {
            return "its " + owner.kind() + " is not there to replace the pod";
        }
        if (failedCreate != null) {
            return failedCreate.message();
        }
        Pod stuck = drained ? null : first(tracker, pod -> !pod.isFinished() && lost.contains(pod.nodeName()));
        if (stuck != null && !stuck.isTerminating()) {
            return neverEvicted(stuck);
        }
        Pod starting = first(tracker, pod -> pod.isActive() && !pod.isReady());
        if (starting != null) {
            return notReady(starting);
        }
        if (stuck != null) {
            return "its pod stays Terminating on the dead node, and the " + owner.kind() + " waits for it to end;"
                    + " delete the node, or taint it " + Taint.OUT_OF_SERVICE;
        }
        return "its " + owner.kind() + " has made no new pod";
    }

    private String diskHeld(WorkloadTracker tracker) {
        String error = "a pod waits for its volume with a Multi-Attach error";
        return !drained && first(tracker, pod -> pod.isTerminating() && lost.contains(pod.nodeName())) != null
                ? error + ", as the old pod stays Terminating on the dead node; delete the node, or taint it "
                        + Taint.OUT_OF_SERVICE
                : error + ": it is still attached to another node";
    }

    /** What delayed the pods of a workload that has recovered, as the end of a sentence; or nothing. */
    String delay(WorkloadTracker tracker) {
        if (failedAttaches.containsKey(tracker.key)) {
            return "; its new pod had to wait until its volume was detached (Multi-Attach)";
        }
        Event failedCreate = failedCreates.get(tracker.key);
        return failedCreate == null ? "" : "; its new pod was refused at first: " + failedCreate.message();
    }

    private String notStarted(WorkloadTracker tracker, @Nullable Event failedCreate) {
        if (tracker.pods.isEmpty()) {
            Pod ended = first(tracker, pod -> !pod.status().message().isEmpty());
            return failedCreate != null
                    ? failedCreate.message()
                    : ended != null ? ended.status().message() : "its controller has made no pod";
        }
        Pod pod = tracker.pods.get(0);
        return pod.isReady() ? "its pod is on a node that is dead or missing" : notReady(pod);
    }

    private static String notReady(Pod pod) {
        for (ContainerStatus container : pod.status().containers()) {
            ContainerState last =
                    container.state() instanceof ContainerState.Terminated ? container.state() : container.lastState();
            if (!container.ready() && last instanceof ContainerState.Terminated ended) {
                return "a pod has a node, but its container " + container.name() + " ended with " + ended.reason();
            }
        }
        return "a pod has a node, but has not become Ready";
    }

    private String neverEvicted(Pod pod) {
        Node node = cluster.server().get(Kind.NODE.key(pod.nodeName()));
        boolean tainted = node != null && node.hasTaint(Taint.of(Taint.UNREACHABLE, Taint.Effect.NO_EXECUTE));
        return tainted
                ? "its pod tolerates " + Taint.UNREACHABLE + ", and so stays on the dead node"
                : "so many nodes are down that the node controller evicts nothing";
    }

    /** Returns {@code null} if its pods have left, or only wait for their node's turn. */
    @Nullable
    String holdingUpDrain(WorkloadTracker tracker) {
        for (Pod pod : drained ? cluster.availability().podsOf(tracker.key) : List.<Pod>of()) {
            String why = pod.isFinished() || !lost.contains(pod.nodeName()) ? null : holding(pod);
            if (why != null) {
                Pod pending = first(tracker, each -> each.isActive() && !each.isBound());
                return pending == null ? why : why + "; a replacement finds no node: " + unscheduled(pending);
            }
        }
        return null;
    }

    private @Nullable String holding(Pod pod) {
        if (pod.isTerminating()) {
            return "the drain waits for a pod that stays Terminating"
                    + (pod.meta().finalizers().isEmpty()
                            ? ""
                            : ", held by " + String.join(", ", pod.meta().finalizers()));
        }
        try {
            cluster.service(Admission.class).intercept(AdmissionPlugin.Operation.CREATE, "eviction", null, pod);
        } catch (ApiException refusal) {
            return "admission refuses its eviction: " + refusal.getMessage();
        }
        List<Unstructured> budgets = cluster.server().list(Kind.POD_DISRUPTION_BUDGET).stream()
                .filter(budget -> budget.namespace().equals(pod.namespace())
                        && budget.selector().matches(pod.labels()))
                .toList();
        if (budgets.size() > 1) {
            return "the Eviction API refuses a pod with several PodDisruptionBudgets: "
                    + budgets.stream().map(budget -> budget.key().toString()).collect(Collectors.joining(", "));
        }
        if (budgets.isEmpty() || BudgetStatus.of(budgets.get(0)).disruptionsAllowed() > 0) {
            return null;
        }
        BudgetStatus status = BudgetStatus.of(budgets.get(0));
        return "the PodDisruptionBudget " + budgets.get(0).key() + " blocks the drain: it needs "
                + status.desiredHealthy() + " healthy, and has " + status.currentHealthy();
    }

    private @Nullable Pod first(WorkloadTracker tracker, Predicate<Pod> test) {
        return cluster.availability().podsOf(tracker.key).stream()
                .filter(test)
                .findFirst()
                .orElse(null);
    }
}

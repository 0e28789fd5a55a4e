package io.towtank.core.scheduler;

import io.towtank.core.api.Call;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One scheduling attempt: filter, score and hand over to a binding; or else post-filter and report. */
final class SchedulingCycle {
    static final String UNSCHEDULABLE = "Unschedulable";
    static final String ERROR = "SchedulerError";

    private final PluginHost host;
    private final Cluster cluster;
    private final BindingCycle.Shared bindings;
    private final List<DecisionListener> listeners;
    private final Placements placements;
    private final NodeSearch search;
    private final Ranking ranking;
    private @Nullable Diagnosis lastDiagnosis;
    private List<String> lastPostFilterMessages = List.of();
    private String lastMessage = "";

    /** These are notified if the current attempt finds a node. */
    private List<DecisionListener> attemptListeners = List.of();

    SchedulingCycle(BindingCycle.Shared bindings, List<DecisionListener> listeners) {
        this.host = bindings.host();
        this.cluster = host.cluster();
        this.bindings = bindings;
        this.listeners = listeners;
        search = new NodeSearch(cluster);
        placements = host.context().service(Placements.class);
        ranking = new Ranking(cluster, host.context().random());
    }

    /** Returns the call that the scheduler must wait for before its next attempt, if there is one. */
    @Nullable
    Call<Pod> attempt(PendingPod pending) {
        Pod pod = pending.pod;
        if (cluster.size() == 0) {
            return failWithoutRejection(pending, UNSCHEDULABLE, "no nodes available to schedule pods");
        }
        attemptListeners = placements.listenersFor(pod, listeners);
        search.explain(!attemptListeners.isEmpty());
        ranking.explain(!attemptListeners.isEmpty());
        PreparedFilters filters = new PreparedFilters(pending.profile, cluster, pod);
        NodeInfo nominated = filters.nominatedNode();
        if (nominated != null && filters.refusal() == null && filters.check(nominated) == null) {
            place(pending, nominated, Map.of(), Map.of());
            return null;
        }
        EquivalenceCache cache = pending.profile.equivalenceCache;
        EquivalenceCache.Failure failure = cache.knownFailure(pending, filters, host.version());
        if (failure == null) {
            search.run(filters, pending.profile);
            String error = search.error();
            if (error != null) {
                pending.errorRepeats = true;
                return failWithoutRejection(pending, ERROR, error);
            }
            if (!search.feasible().isEmpty()) {
                return choose(pending, filters);
            }
            failure = cache.failed(pending, filters, host.version(), search.diagnose(filters));
        }
        return postFilter(pending, filters, failure);
    }

    private @Nullable Call<Pod> choose(PendingPod pending, PreparedFilters filters) {
        FeasibleNodes feasible = search.feasible();
        if (feasible.size() == 1) {
            place(pending, feasible.get(0), search.rejected(filters), Map.of());
            return null;
        }
        try {
            NodeInfo best = ranking.best(pending.pod, pending.profile, feasible);
            place(pending, best, search.rejected(filters), ranking.scores());
            return null;
        } catch (Ranking.InvalidScore invalid) {
            return failWithoutRejection(pending, ERROR, String.valueOf(invalid.getMessage()));
        }
    }

    private void place(
            PendingPod pending,
            NodeInfo node,
            Map<String, PluginRejection> rejected,
            Map<String, Map<String, Long>> scores) {
        Pod pod = pending.pod;
        String nominatedName = cluster.nominationOf(pod);
        BindingCycle binding = new BindingCycle(bindings, pending, node.name());
        binding.start(node);
        if (!nominatedName.isEmpty() && !nominatedName.equals(node.name())) {
            bindings.failureHandler()
                    .roomFreed(
                            pod,
                            nominatedName,
                            other -> other.spec().priority() <= pod.spec().priority());
        }
        if (!attemptListeners.isEmpty()) {
            String failure = binding.failure();
            notifyListeners(new Decision(
                    host.context().now(),
                    pod.key(),
                    failure == null ? node.name() : null,
                    failure,
                    rejected,
                    scores,
                    null,
                    List.of()));
        }
    }

    private @Nullable Call<Pod> postFilter(
            PendingPod pending, PreparedFilters filters, EquivalenceCache.Failure failure) {
        Diagnosis diagnosis = failure.diagnosis();
        Pod pod = pending.pod;
        FailedAttempt attempt = new FailedAttempt(filters, failure);
        host.context().note(pod.key(), attempt.summary());
        String nomination = pending.profile.postFilter.isEmpty() ? "" : cluster.nominationOf(pod);
        String nominated = null;
        List<Key<Pod>> victims = List.of();
        List<String> messages = new ArrayList<>(2);
        for (Profile.Slot<PostFilterPlugin> slot : pending.profile.postFilter) {
            PostFilterResult result = slot.plugin().postFilter(attempt);
            nomination = result.nomination == null ? nomination : result.nomination;
            messages.add(result.message);
            if (result.isFinal) {
                messages.subList(0, messages.size() - 1).clear();
                nominated = result.nomination;
                victims = result.victims;
                break;
            }
        }
        String message = messageOf(diagnosis, messages);
        if (!listeners.isEmpty()) {
            notifyListeners(new Decision(
                    host.context().now(),
                    pod.key(),
                    null,
                    message,
                    diagnosis.rejected(),
                    Map.of(),
                    nominated,
                    victims));
        }
        return bindings.failureHandler().failed(pending, UNSCHEDULABLE, message, diagnosis.rejectors(), nomination);
    }

    /** Pods that fail alike share one text, which is then quick to compare with that of their condition. */
    private String messageOf(Diagnosis diagnosis, List<String> postFilterMessages) {
        if (diagnosis != lastDiagnosis || !postFilterMessages.equals(lastPostFilterMessages)) {
            lastDiagnosis = diagnosis;
            lastPostFilterMessages = postFilterMessages;
            List<String> parts = new ArrayList<>(postFilterMessages);
            parts.removeIf(String::isEmpty);
            lastMessage = parts.isEmpty() ? diagnosis.message() : diagnosis.message() + " " + String.join(", ", parts);
        }
        return lastMessage;
    }

    private @Nullable Call<Pod> failWithoutRejection(PendingPod pending, String reason, String message) {
        notifyListeners(new Decision(
                host.context().now(), pending.pod.key(), null, message, Map.of(), Map.of(), null, List.of()));
        return bindings.failureHandler().failed(pending, reason, message, List.of(), "");
    }

    private void notifyListeners(Decision decision) {
        (decision.node() == null ? listeners : attemptListeners).forEach(listener -> listener.decided(decision));
    }
}

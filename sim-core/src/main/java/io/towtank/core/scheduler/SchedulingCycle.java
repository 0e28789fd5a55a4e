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
        CachedResults cached = pending.profile.equivalenceCache.of(pod.spec());
        Diagnosis diagnosis = cached.knownFailure(filters, host.version());
        if (diagnosis == null) {
            search.run(filters, pending.profile, cached);
            String error = search.error();
            if (error != null) {
                pending.errorRepeats = true;
                return failWithoutRejection(pending, ERROR, error);
            }
            if (!search.isEmpty()) {
                return choose(pending, filters, cached);
            }
            diagnosis = search.diagnose(filters);
            cached.failed(filters, host.version(), diagnosis);
        }
        return postFilter(pending, filters, diagnosis);
    }

    private @Nullable Call<Pod> choose(PendingPod pending, PreparedFilters filters, CachedResults cached) {
        if (search.size() == 1) {
            place(pending, search.get(0), search.rejected(filters), Map.of());
            return null;
        }
        try {
            NodeInfo best = ranking.best(pending.pod, pending.profile, search, cached);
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

    private @Nullable Call<Pod> postFilter(PendingPod pending, PreparedFilters filters, Diagnosis diagnosis) {
        Pod pod = pending.pod;
        FailedAttempt attempt = new FailedAttempt(filters, diagnosis);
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
        messages.removeIf(String::isEmpty);
        String message =
                messages.isEmpty() ? diagnosis.message() : diagnosis.message() + " " + String.join(", ", messages);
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

    private @Nullable Call<Pod> failWithoutRejection(PendingPod pending, String reason, String message) {
        notifyListeners(new Decision(
                host.context().now(), pending.pod.key(), null, message, Map.of(), Map.of(), null, List.of()));
        return bindings.failureHandler().failed(pending, reason, message, List.of(), "");
    }

    private void notifyListeners(Decision decision) {
        (decision.node() == null ? listeners : attemptListeners).forEach(listener -> listener.decided(decision));
    }
}

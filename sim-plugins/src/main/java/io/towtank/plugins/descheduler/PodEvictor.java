package io.towtank.plugins.descheduler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Evicts the pods of one pass. The policy's limits apply across all profiles, and count only successful evictions. */
final class PodEvictor {
    enum Result {
        /** The strategy must wait for the API server's reply. */
        SENT,
        CONTINUE,
        /** The total limit is reached, which ends the strategy. */
        STOP
    }

    private final ActorContext context;
    private final Policy policy;
    private final ClusterCache cluster;
    private final @Nullable ApiClient api;
    private final Consumer<PendingEviction> observer;
    private final Map<String, Integer> evictedByNode = new HashMap<>();
    private final Map<String, Integer> evictedByNamespace = new HashMap<>();
    private final Set<List<String>> reportedNodeLimits = new HashSet<>();
    private long total;
    private boolean emittedEvents;

    /** A null client means a dry run, which like upstream's ignores PodDisruptionBudgets and emits no events. */
    PodEvictor(
            ActorContext context,
            Policy policy,
            ClusterCache cluster,
            @Nullable ApiClient api,
            Consumer<PendingEviction> observer) {
        this.context = context;
        this.policy = policy;
        this.cluster = cluster;
        this.api = api;
        this.observer = observer;
    }

    boolean emittedEvents() {
        return emittedEvents;
    }

    /** Runs {@code onReply} later if, and only if, the result is {@code SENT}. */
    Result evict(PendingEviction request, Runnable onReply) {
        Pod pod = request.pod;
        context.setCause(request.cause);
        if (total >= policy.maxTotal()) {
            emitFailure(pod, "total eviction limit exceeded (" + policy.maxTotal() + ")");
            return Result.STOP;
        }
        if (evictedByNode.getOrDefault(pod.nodeName(), 0) >= policy.maxPerNode()) {
            // Upstream's strategies leave a node at its limit, so each reports this failure once.
            if (reportedNodeLimits.add(List.of(request.profile, request.strategy, pod.nodeName()))) {
                emitFailure(pod, "node eviction limit exceeded (" + policy.maxPerNode() + ")");
            }
        } else if (evictedByNamespace.getOrDefault(pod.namespace(), 0) >= policy.maxPerNamespace()) {
            emitFailure(pod, "namespace eviction limit exceeded (" + policy.maxPerNamespace() + ")");
        } else if (api != null) {
            send(api, request, onReply);
            return Result.SENT;
        } else if (cluster.contains(pod)) {
            cluster.hide(pod);
            evicted(request);
        }
        return Result.CONTINUE;
    }

    private void send(ApiClient client, PendingEviction request, Runnable onReply) {
        Key<Pod> key = request.pod.key();
        String node = request.pod.nodeName();
        String strategy = request.strategy;
        Supplier<String> why = request.why;
        context.note(key, () -> strategy + " asks to evict it from " + node + ": " + why.get());
        // Upstream sets no UID precondition, so it can evict a StatefulSet's new pod of the same name.
        client.call(server -> server.evict(key, policy.deletion())).then(reply -> {
            if (reply.isOk()) {
                emit(key, false, strategy, () -> eventText(node));
                evicted(request);
            } else {
                refused(request.pod, reply.refusal());
            }
            onReply.run();
        });
    }

    private void evicted(PendingEviction request) {
        total++;
        evictedByNode.merge(request.pod.nodeName(), 1, Integer::sum);
        evictedByNamespace.merge(request.pod.namespace(), 1, Integer::sum);
        observer.accept(request);
        request.onEvicted.forEach(Runnable::run);
    }

    private void refused(Pod pod, ApiException refusal) {
        String message = refusal.getMessage();
        cluster.watch(Kind.POD_DISRUPTION_BUDGET);
        context.note(pod.key(), () -> "the eviction is refused: " + message);
        String quoted = "\"" + pod.name() + "\": " + message;
        emitFailure(
                pod,
                switch (refusal.code()) {
                    case 429 -> "error when evicting pod (ignoring) " + quoted;
                    case 404 -> "pod not found when evicting " + quoted;
                    default -> message;
                });
    }

    private void emitFailure(Pod pod, String why) {
        if (policy.emitsFailureEvents() && api != null) {
            String node = pod.nodeName();
            emit(pod.key(), true, "EvictionFailed", () -> eventText(node) + " failed: " + why);
        }
    }

    private void emit(Key<Pod> pod, boolean warning, String reason, Supplier<String> message) {
        emittedEvents = true;
        context.events("sigs.k8s.io.descheduler").emit(pod, warning, reason, message);
    }

    private static String eventText(String node) {
        return "pod eviction from " + node + " node by sigs.k8s.io/descheduler";
    }
}

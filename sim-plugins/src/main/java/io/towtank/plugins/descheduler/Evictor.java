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

/** Carries out the requests of one pass within the policy's limits, which all profiles share and which count successes. */
final class Evictor {
    /** What a strategy may do after a request. */
    enum Verdict {
        /** The request is on its way, and the strategy must wait. */
        SENT,
        GO_ON,
        /** The total limit is reached, which ends the strategy. */
        STOP
    }

    private final ActorContext context;
    private final Policy policy;
    private final Sight sight;
    private final @Nullable ApiClient api;
    private final Consumer<Request> observer;
    private final Map<String, Integer> byNode = new HashMap<>();
    private final Map<String, Integer> byNamespace = new HashMap<>();
    private final Set<List<String>> fullNodes = new HashSet<>();
    private long total;
    private boolean emittedEvents;

    /** Without a client it is a dry run, which as upstream asks no budget and emits no event. */
    Evictor(ActorContext context, Policy policy, Sight sight, @Nullable ApiClient api, Consumer<Request> observer) {
        this.context = context;
        this.policy = policy;
        this.sight = sight;
        this.api = api;
        this.observer = observer;
    }

    boolean emittedEvents() {
        return emittedEvents;
    }

    /** Runs {@code answered} later if, and only if, the request is sent. */
    Verdict evict(Request request, Runnable answered) {
        Pod pod = request.pod;
        context.setCause(request.cause);
        if (total >= policy.mostInTotal()) {
            failed(pod, "total eviction limit exceeded (" + policy.mostInTotal() + ")");
            return Verdict.STOP;
        }
        if (byNode.getOrDefault(pod.nodeName(), 0) >= policy.mostPerNode()) {
            // A strategy gives up on the node, so it hears of this limit once.
            if (fullNodes.add(List.of(request.profile, request.strategy, pod.nodeName()))) {
                failed(pod, "node eviction limit exceeded (" + policy.mostPerNode() + ")");
            }
        } else if (byNamespace.getOrDefault(pod.namespace(), 0) >= policy.mostPerNamespace()) {
            failed(pod, "namespace eviction limit exceeded (" + policy.mostPerNamespace() + ")");
        } else if (api != null) {
            send(api, request, answered);
            return Verdict.SENT;
        } else if (sight.holds(pod)) {
            sight.hide(pod);
            evicted(request);
        }
        return Verdict.GO_ON;
    }

    private void send(ApiClient client, Request request, Runnable answered) {
        Key<Pod> key = request.pod.key();
        String node = request.pod.nodeName();
        String strategy = request.strategy;
        Supplier<String> why = request.why;
        context.note(key, () -> strategy + " asks to evict it from " + node + ": " + why.get());
        // Upstream names no uid, so a StatefulSet's new pod of the same name can be taken for the old.
        client.call(server -> server.evict(key, policy.deletion())).then(reply -> {
            if (reply.isOk()) {
                emit(key, false, strategy, () -> eventText(node));
                evicted(request);
            } else {
                refused(request.pod, reply.refusal());
            }
            answered.run();
        });
    }

    private void evicted(Request request) {
        total++;
        byNode.merge(request.pod.nodeName(), 1, Integer::sum);
        byNamespace.merge(request.pod.namespace(), 1, Integer::sum);
        observer.accept(request);
        request.onEvicted.forEach(Runnable::run);
    }

    private void refused(Pod pod, ApiException refusal) {
        String message = refusal.getMessage();
        sight.watch(Kind.POD_DISRUPTION_BUDGET);
        context.note(pod.key(), () -> "the eviction is refused: " + message);
        String quoted = "\"" + pod.name() + "\": " + message;
        failed(
                pod,
                switch (refusal.code()) {
                    case 429 -> "error when evicting pod (ignoring) " + quoted;
                    case 404 -> "pod not found when evicting " + quoted;
                    default -> message;
                });
    }

    private void failed(Pod pod, String why) {
        if (policy.tellsOfFailures() && api != null) {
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

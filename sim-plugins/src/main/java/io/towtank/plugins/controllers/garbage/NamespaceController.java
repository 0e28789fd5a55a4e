package io.towtank.plugins.controllers.garbage;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.api.View;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Condition;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Times;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Empties a namespace that is being deleted, its pods before all else, and then lets it go. */
public final class NamespaceController {
    /** Upstream waits this long, so that every API server knows to refuse new content. */
    private static final long GRACE_PERIOD = 5 * Times.SECOND;

    private static final String FINALIZER = "kubernetes";
    private static final String CONTENT_REMAINING = "NamespaceContentRemaining";

    private final ActorContext context;
    private final View<Unstructured> namespaces;
    private final WorkQueue<String> queue;
    private final Set<Kind<?>> watched = new HashSet<>();
    /** What each namespace still waits for. The real controller polls instead. */
    private final Map<String, Set<Key<?>>> lingering = new HashMap<>();

    private NamespaceController(ActorContext context, ApiClient client) {
        this.context = context;
        this.namespaces = context.view(Kind.NAMESPACE);
        this.queue = new WorkQueue<>(context, client, this::sync);
    }

    public static Actor actor(RateLimit limit) {
        return context -> new NamespaceController(context, limit.times(20, 100).connect(context)).start();
    }

    private void start() {
        namespaces.onChange((before, after) -> {
            if (after != null && after.isTerminating() && (before == null || !before.isTerminating())) {
                queue.addAt(after.name(), context.now() + GRACE_PERIOD);
            }
        });
    }

    private void sync(String name, ApiClient api) {
        lingering.remove(name);
        Unstructured namespace = namespaces.get(Kind.NAMESPACE.key(name));
        if (namespace == null || !namespace.isTerminating()) {
            return;
        }
        api.call(server -> {
                    List<Key<?>> pods = deleteAll(server, List.of(Kind.POD), name);
                    return pods.isEmpty() ? deleteAll(server, server.kinds(), name) : pods;
                })
                .onSuccess(left -> {
                    if (left.isEmpty()) {
                        api.patch(namespace, NamespaceController::released);
                    } else {
                        lingering.put(name, new HashSet<>(left));
                        left.forEach(key -> watch(key.kind()));
                        api.patch(namespace, current -> waitingFor(current, left));
                    }
                });
    }

    /** Gives back what a grace period or a finalizer still holds. */
    private static List<Key<?>> deleteAll(ApiServer server, List<Kind<?>> kinds, String namespace) {
        List<Key<?>> left = new ArrayList<>();
        for (Kind<?> kind : kinds) {
            for (ApiObject object : server.list(kind, namespace)) {
                server.delete(object.key(), Deletion.DEFAULT);
                left.add(object.key());
            }
        }
        left.removeIf(key -> server.get(key) == null);
        return left;
    }

    private void watch(Kind<?> kind) {
        if (watched.add(kind)) {
            context.view(kind).onChange((before, after) -> {
                if (after == null && before != null) {
                    Set<Key<?>> left = lingering.get(before.namespace());
                    if (left != null && left.remove(before.key()) && left.isEmpty()) {
                        queue.add(before.namespace());
                    }
                }
            });
        }
    }

    private Unstructured waitingFor(Unstructured namespace, List<Key<?>> left) {
        Map<String, Integer> counts = new TreeMap<>();
        left.forEach(key -> counts.merge(key.kind().plural() + "." + key.kind().group(), 1, Integer::sum));
        String message = counts.entrySet().stream()
                .map(count -> count.getKey() + " has " + count.getValue() + " resource instances")
                .collect(Collectors.joining(", ", "Some resources are remaining: ", ""));
        Condition remaining = Condition.of(CONTENT_REMAINING, true, "SomeResourcesRemain", message, context.now());
        return namespace.withStatus(namespace.conditions().with(remaining).into(namespace.status()));
    }

    private static Unstructured released(Unstructured namespace) {
        List<String> finalizers = new ArrayList<>(namespace.spec().strings("finalizers"));
        finalizers.remove(FINALIZER);
        return namespace
                .withStatus(namespace.conditions().without(CONTENT_REMAINING).into(namespace.status()))
                .withSpec(namespace.spec().withUnlessZero("finalizers", finalizers));
    }
}

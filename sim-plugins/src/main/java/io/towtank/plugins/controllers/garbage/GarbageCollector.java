package io.towtank.plugins.controllers.garbage;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Latencies;
import io.towtank.core.actor.Setup;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiClient;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.controllers.shared.RateLimit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Deletes objects whose owners have all been deleted, and carries out foreground and orphaning deletions. Like the real
 * one, it decides on a fresh read of the object. That read and its write are one call here, as upstream doubles its
 * rate limit to make up for the read.
 */
public final class GarbageCollector {
    private static final int WORKERS = 20;

    private final OwnerGraph graph;
    private final WorkQueue<Key<?>> queue;

    private GarbageCollector(ActorContext context, OwnerGraph graph, ApiClient client) {
        this.graph = graph;
        this.queue = new WorkQueue<>(context, client, WORKERS, this::sync);
    }

    public static Actor actor(Setup setup, RateLimit limit) {
        OwnerGraph graph = new OwnerGraph(setup.server(), setup.journal());
        return context -> {
            GarbageCollector collector = new GarbageCollector(context, graph, limit.connect(context));
            graph.reportTo((key, cause) -> context.after(
                    context.draw(Latencies.WATCH), () -> context.because(cause, () -> collector.queue.add(key))));
            context.view(Kind.CUSTOM_RESOURCE_DEFINITION).onChange((before, after) -> {
                if (after == null && before != null) {
                    context.api().call(server -> deleteObjectsOf(server, before));
                }
            });
        };
    }

    /** Upstream's API server does this itself, before it lets the definition go. */
    private static Unstructured deleteObjectsOf(ApiServer server, Unstructured definition) {
        Fields spec = definition.spec();
        Kind<?> kind = server.kind(
                spec.string("group", "") + "/v1", spec.object("names").string("kind", ""));
        if (server.get(definition.key()) == null) {
            server.list(kind).forEach(object -> server.delete(object.key(), Deletion.DEFAULT));
        }
        return definition;
    }

    private void sync(Key<?> key, ApiClient api) {
        api.call(server -> {
                    ApiObject object = server.get(key);
                    // Orphaning takes further calls, which a restart would lose.
                    if (object == null || !OwnerGraph.isHeldBy(object, Deletion.ORPHAN_FINALIZER)) {
                        graph.cleared(key);
                    }
                    if (object == null) {
                        throw ApiException.notFound(key);
                    }
                    if (OwnerGraph.isHeldBy(object, Deletion.FOREGROUND_FINALIZER) && !graph.isBlocked(object)) {
                        return finalized(server, object, Deletion.FOREGROUND_FINALIZER);
                    }
                    return object.isTerminating() ? object : collect(server, object);
                })
                .onSuccess(object -> {
                    if (OwnerGraph.isHeldBy(object, Deletion.ORPHAN_FINALIZER)) {
                        orphan(api, object);
                    }
                });
    }

    private ApiObject collect(ApiServer server, ApiObject object) {
        List<Owner> owners = object.meta().owners();
        List<Owner> living = owners.stream()
                .filter(owner -> !graph.wasDeleted(owner) && !graph.awaitsDependents(owner))
                .toList();
        if (!living.isEmpty() || owners.isEmpty()) {
            return server.update(object.withMeta(object.meta().withOwners(living)));
        }
        List<Key<?>> dependents = graph.dependentsOf(object);
        if (dependents.isEmpty() || owners.stream().noneMatch(graph::awaitsDependents)) {
            return server.delete(object.key(), Deletion.DEFAULT);
        }
        // A cycle of owners would block forever, so this object unblocks its own owner references.
        if (dependents.stream().map(server::get).anyMatch(GarbageCollector::isInForeground)) {
            server.update(object.withMeta(object.meta()
                    .withOwners(owners.stream().map(GarbageCollector::unblocked).toList())));
        }
        return server.delete(object.key(), Deletion.DEFAULT.withPropagation(Deletion.Propagation.FOREGROUND));
    }

    private static boolean isInForeground(@Nullable ApiObject object) {
        return object != null && OwnerGraph.isHeldBy(object, Deletion.FOREGROUND_FINALIZER);
    }

    private static Owner unblocked(Owner owner) {
        return new Owner(owner.apiVersion(), owner.kind(), owner.name(), owner.uid(), owner.controller(), false);
    }

    /** Calls arrive in order, so the owner goes only after the last of its dependents has been released. */
    private void orphan(ApiClient api, ApiObject owner) {
        for (Key<?> key : graph.dependentsOf(owner)) {
            api.call(server -> {
                ApiObject dependent = server.get(key);
                if (dependent == null) {
                    throw ApiException.notFound(key);
                }
                List<Owner> others = new ArrayList<>(dependent.meta().owners());
                others.removeIf(each -> each.uid().equals(owner.uid()));
                return server.update(dependent.withMeta(dependent.meta().withOwners(others)));
            });
        }
        api.call(server -> {
            ApiObject released = finalized(server, owner, Deletion.ORPHAN_FINALIZER);
            graph.cleared(owner.key());
            return released;
        });
    }

    private static ApiObject finalized(ApiServer server, ApiObject object, String finalizer) {
        return server.patch(object, current -> current.withMeta(current.meta().withoutFinalizer(finalizer)));
    }
}

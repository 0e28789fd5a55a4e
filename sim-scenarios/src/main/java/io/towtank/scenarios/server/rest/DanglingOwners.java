package io.towtank.scenarios.server.rest;

import io.towtank.core.actor.Latencies;
import io.towtank.core.actor.WorkQueue;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.Deletion;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Collects an object that a client gives an owner which does not exist. The garbage collector acts only on owners that
 * it saw deleted, because a file may leave an owner out.
 */
final class DanglingOwners {
    private DanglingOwners() {}

    static void collect(Storage storage, WatchCache watchCache, BooleanSupplier clientIsWriting) {
        if (!storage.simulation().components().contains("controllers")) {
            return;
        }
        storage.world().spawn("garbage-collector", context -> {
            WorkQueue<Key<?>> queue = new WorkQueue<>(
                    context, context.api(), (key, api) -> api.call(server -> collect(storage, server, key)));
            watchCache.subscribe(change -> {
                if (clientIsWriting.getAsBoolean() && addsOwner(change)) {
                    queue.addAt(change.about(), context.now() + context.draw(Latencies.WATCH));
                }
            });
        });
    }

    private static boolean addsOwner(Change change) {
        ApiObject before = change.before();
        List<Owner> known = before == null ? List.of() : before.meta().owners();
        return !known.containsAll(change.object().meta().owners());
    }

    /** Returns whether the object had such an owner. */
    private static boolean collect(Storage storage, ApiServer server, Key<?> key) {
        ApiObject object = server.get(key);
        if (object == null || object.isTerminating()) {
            return false;
        }
        List<Owner> owners = object.meta().owners();
        List<Owner> living = owners.stream()
                .filter(owner -> !isAbsent(storage, owner, object))
                .toList();
        if (living.size() == owners.size()) {
            return false;
        } else if (living.isEmpty()) {
            server.delete(key, Deletion.DEFAULT);
        } else {
            server.update(object.withMeta(object.meta().withOwners(living)));
        }
        return true;
    }

    /** As upstream, an owner that cannot be looked up keeps its dependent: it is of no served kind, or out of scope. */
    private static boolean isAbsent(Storage storage, Owner owner, ApiObject dependent) {
        for (Resource resource : new Catalog(storage).all()) {
            Kind<?> kind = resource.kind();
            if (resource.apiVersion().equals(owner.apiVersion())
                    && owner.is(kind)
                    && (dependent.kind().isNamespaced() || !kind.isNamespaced())) {
                ApiObject found =
                        storage.find(kind.key(kind.isNamespaced() ? dependent.namespace() : "", owner.name()));
                return found == null || !found.uid().equals(owner.uid());
            }
        }
        return false;
    }
}

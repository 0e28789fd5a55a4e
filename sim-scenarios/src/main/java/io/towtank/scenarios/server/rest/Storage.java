package io.towtank.scenarios.server.rest;

import io.towtank.core.Simulation;
import io.towtank.core.actor.ActorContext;
import io.towtank.core.api.ApiException;
import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Kinds;
import io.towtank.core.journal.Journal;
import io.towtank.core.journal.recorder.Recorder;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Meta;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The served objects: those of the simulation's store, and its Events. Use it only inside the gate. */
public record Storage(Simulation simulation, ApiServer store, Journal journal, ActorContext world, EventStore events) {
    static final List<String> SYSTEM_NAMESPACES = List.of("default", "kube-system", "kube-public", "kube-node-lease");

    /** The journal, the watch cache and each paginated list may each retain this many estimated bytes. */
    static final long MAX_HISTORY_BYTES = 64 << 20;

    public Storage(Simulation simulation) {
        this(
                simulation,
                simulation.server(),
                simulation.journal(),
                simulation.world(),
                new EventStore(simulation.server()));
        for (String name : SYSTEM_NAMESPACES) {
            if (store.get(Kind.NAMESPACE.key(name)) == null) {
                store.create(Unstructured.of(Kind.NAMESPACE, Meta.named("", name), Fields.EMPTY));
            }
        }
        simulation.service(Recorder.class).limitBytes(MAX_HISTORY_BYTES);
        journal.events().forEach(events::add);
    }

    <T extends ApiObject> T write(boolean dryRun, Supplier<T> call) {
        return dryRun ? store.dryRun(call) : call.get();
    }

    Kinds kinds() {
        return world.service(Kinds.class);
    }

    public long now() {
        return world.now();
    }

    /** The latest {@code resourceVersion}. */
    long version() {
        return journal.lastId();
    }

    @Nullable
    ApiObject find(Key<?> key) {
        ApiObject stored = store.get(key);
        return stored != null ? stored : events.get(key);
    }

    ApiObject require(Key<?> key) {
        ApiObject object = find(key);
        if (object == null) {
            throw ApiException.notFound(key);
        }
        return object;
    }

    /** As {@link #require}, but refuses the Events of the simulation's own components. */
    ApiObject requireWritable(Key<?> key) {
        if (store.get(key) == null && events.get(key) != null) {
            throw Statuses.methodNotAllowed("the events of the simulation's own components can only be read");
        }
        return require(key);
    }

    /** The matching objects, by namespace and name. */
    List<ApiObject> list(Kind<?> kind, Filter filter) {
        List<ApiObject> found = new ArrayList<>(store.list(kind));
        if (kind.equals(EventStore.KIND)) {
            found.addAll(events.all());
        }
        found.removeIf(object -> !filter.matches(object));
        found.sort((one, other) -> one.key().compareTo(other.key()));
        return found;
    }
}

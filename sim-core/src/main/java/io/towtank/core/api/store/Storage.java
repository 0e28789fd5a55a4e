package io.towtank.core.api.store;

import io.towtank.core.engine.Range;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Scope;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.recorder.Recorder;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Owner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What etcd is to the real API server: it versions and keeps what it is given, and tells the watchers. */
public final class Storage {
    private final EventLoop loop;
    private final Recorder journal;
    private final Map<Kind<?>, Table> tables = new LinkedHashMap<>();

    public Storage(EventLoop loop, Recorder journal) {
        this.loop = loop;
        this.journal = journal;
    }

    /** Starts a watch that has seen all that is there now. With a node's name, it watches that node's pods alone. */
    public <T extends ApiObject> Watch<T> watch(Kind<T> kind, @Nullable String node, Scope scope, Range latency) {
        return new Watch<>(table(kind), kind, node, loop, scope, latency, journal.lastId());
    }

    public <T extends ApiObject> @Nullable T get(Key<T> key) {
        Table table = tables.get(key.kind());
        Table.Row row = table == null ? null : table.row(key);
        ApiObject object = row == null ? null : row.current();
        return object == null ? null : key.kind().cast(object);
    }

    public <T extends ApiObject> List<T> list(Kind<T> kind) {
        List<T> all = new ArrayList<>();
        Table table = tables.get(kind);
        if (table != null) {
            for (Table.Row row : table.rows(null)) {
                ApiObject object = row.current();
                if (object != null) {
                    all.add(kind.cast(object));
                }
            }
        }
        return all;
    }

    /** Sorted by name. */
    public <T extends ApiObject> List<T> list(Kind<T> kind, String namespace) {
        Table table = tables.get(kind);
        return table == null || table.isEmpty()
                ? List.of()
                : table.in(namespace).stream().map(kind::cast).toList();
    }

    /** The namespaced object that a reference means, in whichever namespace it is. The given one is tried first. */
    @Nullable
    public ApiObject findNamespaced(Owner owner, String namespace) {
        for (Kind<?> kind : tables.keySet()) {
            if (kind.isNamespaced() && owner.is(kind)) {
                ApiObject near = get(kind.key(namespace, owner.name()));
                if (near != null && near.uid().equals(owner.uid())) {
                    return near;
                }
                Key<?> far = table(kind).keyOf(owner.uid());
                return far == null ? null : get(far);
            }
        }
        return null;
    }

    /** The version of the latest write or removal of that kind, or 0. */
    public long lastChange(Kind<?> kind) {
        Table table = tables.get(kind);
        return table == null ? 0 : table.lastChange();
    }

    /** Stores a new version, or with {@code removed} drops the object, and gives it back with its version. */
    public ApiObject write(@Nullable ApiObject before, ApiObject object, long generation, boolean removed) {
        ApiObject versioned = object.withMeta(object.meta().withVersion(journal.lastId() + 1, generation));
        Change change = journal.change(before, versioned, removed);
        loop.noteProgress();
        table(object.kind()).apply(change);
        journal.record(change);
        return versioned;
    }

    private Table table(Kind<?> kind) {
        return tables.computeIfAbsent(kind, absent -> new Table());
    }
}

package io.towtank.core.api.store;

import io.towtank.core.api.View;
import io.towtank.core.engine.Range;
import io.towtank.core.engine.Urgency;
import io.towtank.core.engine.loop.EventLoop;
import io.towtank.core.engine.loop.Scope;
import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Pod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A view that copies nothing: it is a cursor into its table's versions, which each delivery moves on. */
public final class Watch<T extends ApiObject> implements View<T> {
    private final Table table;
    private final Kind<T> kind;
    private final @Nullable String node;
    private final EventLoop loop;
    private final Scope scope;
    private final Range latency;
    private final ArrayDeque<Table.Step> inbox = new ArrayDeque<>(2);
    private final List<ViewIndex<?, T>> indexes = new ArrayList<>(0);
    private final List<Handler<T>> handlers = new ArrayList<>(1);
    private @Nullable Batch open;
    private long cursor;

    /** The changes that arrive together. */
    private final class Batch implements Runnable {
        final long due;
        int size;

        Batch(long due) {
            this.due = due;
        }

        @Override
        public void run() {
            if (open == this) {
                open = null;
            }
            for (int i = 0; i < size && !inbox.isEmpty(); i++) {
                deliver(inbox.removeFirst());
            }
        }
    }

    Watch(Table table, Kind<T> kind, @Nullable String node, EventLoop loop, Scope scope, Range latency, long cursor) {
        this.table = table;
        this.kind = kind;
        this.node = node;
        this.loop = loop;
        this.scope = scope;
        this.latency = latency;
        this.cursor = cursor;
        table.add(this);
    }

    @Nullable
    String node() {
        return node;
    }

    /** A change joins the last batch if that makes it late enough, so a burst costs few timers. */
    void send(Table.Step step) {
        inbox.addLast(step);
        Batch batch = open;
        if (batch == null || batch.due < loop.now() + latency.min()) {
            batch = new Batch(loop.now() + scope.delay(latency, "watch", kind.plural()));
            open = batch;
            scope.at(batch.due, Urgency.WORK, batch);
        }
        batch.size++;
    }

    private void deliver(Table.Step step) {
        Change change = step.change();
        cursor = change.id();
        step.row().delivered();
        T before = visible(change.before());
        T after = visible(change.after());
        for (int i = 0; i < indexes.size(); i++) {
            indexes.get(i).changed(before, after);
        }
        // A handler that is added meanwhile has been shown this change already.
        for (int i = 0, count = handlers.size(); i < count; i++) {
            loop.setCause(change.id());
            handlers.get(i).changed(before, after);
        }
    }

    /** Ends the watch. */
    public void close() {
        table.remove(this);
        while (!inbox.isEmpty()) {
            inbox.removeFirst().row().delivered();
        }
    }

    @Override
    public @Nullable T get(Key<T> key) {
        Table.Row row = table.row(key);
        return row == null ? null : visible(row.at(cursor));
    }

    @Override
    public List<T> list() {
        List<T> all = new ArrayList<>();
        for (Table.Row row : node == null ? table.rows(null) : rowsOnNode()) {
            T object = visible(row.at(cursor));
            if (object != null) {
                all.add(object);
            }
        }
        return all;
    }

    /** The rows that are on the node now, and those whose leaving has yet to be seen. */
    private List<Table.Row> rowsOnNode() {
        List<Table.Row> rows = new ArrayList<>(table.rows(node));
        for (Table.Step step : inbox) {
            if (step.change().removed() && !rows.contains(step.row())) {
                rows.add(step.row());
            }
        }
        return rows;
    }

    @Override
    public void onChange(Handler<T> handler) {
        handlers.add(handler);
        long cause = loop.cause();
        for (T object : list()) {
            loop.setCause(object.meta().version());
            handler.changed(null, object);
        }
        loop.setCause(cause);
    }

    @Override
    public <K> Index<K, T> index(Function<T, @Nullable K> valueOf) {
        ViewIndex<K, T> index = new ViewIndex<>(valueOf);
        list().forEach(object -> index.changed(null, object));
        indexes.add(index);
        return index;
    }

    @Override
    public long version() {
        return cursor;
    }

    private @Nullable T visible(@Nullable ApiObject object) {
        boolean elsewhere =
                node != null && object instanceof Pod pod && !pod.nodeName().equals(node);
        return object == null || elsewhere ? null : kind.cast(object);
    }
}

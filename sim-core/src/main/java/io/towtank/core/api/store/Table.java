package io.towtank.core.api.store;

import io.towtank.core.journal.Change;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import io.towtank.core.model.LinkedBag;
import io.towtank.core.model.Pod;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The objects of one kind, and those who watch them. */
final class Table {

    private final Map<Key<?>, Row> rows = new LinkedHashMap<>();
    private final List<Watch<?>> watches = new ArrayList<>();
    private final Map<String, NodeShare> byNode = new HashMap<>();
    private @Nullable Map<String, Map<String, ApiObject>> byNamespace;
    private @Nullable Map<String, Key<?>> byUid;
    private int size;
    private long lastChange;

    /** The pods that are bound to one node, and those who watch them alone. */
    private static final class NodeShare {
        final LinkedBag<Row> rows = new LinkedBag<>();
        final List<Watch<?>> watches = new ArrayList<>(1);
    }

    /** One name, with its current version and the changes to it that some watcher has yet to see. */
    final class Row {
        private final Key<?> key;
        private @Nullable ApiObject current;
        private @Nullable Step unseen;
        private @Nullable NodeShare share;
        private LinkedBag.@Nullable Link<Row> inShare;
        private int deliveriesDue;

        private Row(Key<?> key) {
            this.key = key;
        }

        @Nullable
        ApiObject current() {
            return current;
        }

        /** The version that was current when that {@code resourceVersion} was. */
        @Nullable
        ApiObject at(long version) {
            ApiObject object = current;
            for (Step step = unseen; step != null && step.change.id() > version; step = step.earlier) {
                object = step.change.before();
            }
            return object;
        }

        /** Lets the old versions go once every watcher is past them. */
        void delivered() {
            if (--deliveriesDue == 0) {
                unseen = null;
                if (current == null) {
                    rows.remove(key);
                }
            }
        }
    }

    /** A change to a row, linked to the one before it. */
    record Step(Row row, Change change, @Nullable Step earlier) {}

    long lastChange() {
        return lastChange;
    }

    boolean isEmpty() {
        return size == 0;
    }

    @Nullable
    Row row(Key<?> key) {
        return rows.get(key);
    }

    /** All rows, or those of the pods that are now on that node. Some may have no current version. */
    Collection<Row> rows(@Nullable String node) {
        return node == null ? rows.values() : share(node).rows.toList();
    }

    void add(Watch<?> watch) {
        String node = watch.node();
        (node == null ? watches : share(node).watches).add(watch);
    }

    void remove(Watch<?> watch) {
        String node = watch.node();
        (node == null ? watches : share(node).watches).remove(watch);
        if (node != null) {
            forgetIfIdle(node, share(node));
        }
    }

    /** Sorted by name. The index is built when it is first needed. */
    Collection<ApiObject> in(String namespace) {
        if (byNamespace == null) {
            byNamespace = new HashMap<>();
            rows.values().forEach(row -> index(row.key, row.current));
        }
        return byNamespace.getOrDefault(namespace, Map.of()).values();
    }

    /** The index is built when it is first needed. */
    @Nullable
    Key<?> keyOf(String uid) {
        if (byUid == null) {
            byUid = new HashMap<>();
            for (Row row : rows(null)) {
                if (row.current != null) {
                    byUid.putIfAbsent(row.current.uid(), row.key);
                }
            }
        }
        return byUid.get(uid);
    }

    private void index(Key<?> key, @Nullable ApiObject object) {
        if (byNamespace != null) {
            Map<String, ApiObject> byName = byNamespace.computeIfAbsent(key.namespace(), name -> new TreeMap<>());
            byName.compute(key.name(), (name, old) -> object);
            if (byName.isEmpty()) {
                byNamespace.remove(key.namespace());
            }
        }
    }

    void apply(Change change) {
        lastChange = change.id();
        if (byUid != null && change.removed()) {
            byUid.remove(change.object().uid(), change.about());
        } else if (byUid != null && change.before() == null) {
            byUid.putIfAbsent(change.object().uid(), change.about());
        }
        index(change.about(), change.after());
        Row row = rows.get(change.about());
        if (row == null) {
            row = new Row(change.about());
            rows.put(change.about(), row);
        }
        size += change.removed() ? -1 : change.before() == null ? 1 : 0;
        Step step = new Step(row, change, row.unseen);
        row.current = change.after();
        row.unseen = step;
        row.deliveriesDue++;
        send(step, watches);
        // A pod never leaves its node, so only the watchers of its present one can be concerned.
        if (change.object() instanceof Pod pod && pod.isBound()) {
            NodeShare share = row.share;
            if (share == null) {
                share = share(pod.nodeName());
                row.inShare = share.rows.add(row);
                row.share = share;
            }
            send(step, share.watches);
            if (change.removed()) {
                row.share = null;
                Objects.requireNonNull(row.inShare).remove();
                forgetIfIdle(pod.nodeName(), share);
            }
        }
        row.delivered();
    }

    private static void send(Step step, List<Watch<?>> receivers) {
        step.row.deliveriesDue += receivers.size();
        for (int i = 0; i < receivers.size(); i++) {
            receivers.get(i).send(step);
        }
    }

    private NodeShare share(String node) {
        return byNode.computeIfAbsent(node, name -> new NodeShare());
    }

    private void forgetIfIdle(String node, NodeShare share) {
        if (share.rows.isEmpty() && share.watches.isEmpty()) {
            byNode.remove(node);
        }
    }
}

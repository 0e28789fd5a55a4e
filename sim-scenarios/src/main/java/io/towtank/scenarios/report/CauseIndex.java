package io.towtank.scenarios.report;

import io.towtank.core.journal.Change;
import io.towtank.core.journal.Entry;
import io.towtank.core.journal.Journal;
import io.towtank.core.journal.Note;
import io.towtank.core.model.Key;
import io.towtank.core.model.Pod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The retained journal, by object and by cause. Each entry is described once, however many chains include it. */
final class CauseIndex {
    /** The nearest significant entry among an entry and its causes, if there is one. */
    private record Ancestor(@Nullable CauseLink link, boolean cut) {}

    private static final Ancestor ROOT = new Ancestor(null, false);
    private static final Ancestor TRUNCATED = new Ancestor(null, true);

    private final Journal journal;
    private final List<Entry> entries;
    private final Map<Key<?>, List<Entry>> byObject = new LinkedHashMap<>();
    private final Map<String, List<Change>> arrivals = new HashMap<>();
    private final Map<Long, Ancestor> ancestors = new HashMap<>();

    CauseIndex(Journal journal) {
        this.journal = journal;
        this.entries = journal.entries();
        for (Entry entry : entries) {
            byObject.computeIfAbsent(entry.about(), key -> new ArrayList<>(4)).add(entry);
            if (entry instanceof Change change && change.object() instanceof Pod pod && isArrival(change)) {
                arrivals.computeIfAbsent(pod.nodeName(), node -> new ArrayList<>())
                        .add(change);
            }
        }
    }

    /** Whether it put a pod on a node: a binding, or the creation of a pod that names its node. */
    static boolean isArrival(Change change) {
        return change.after() instanceof Pod pod
                && pod.isBound()
                && !(change.before() instanceof Pod old && old.isBound());
    }

    boolean isComplete() {
        return entries.size() == journal.lastId();
    }

    Set<Key<?>> objects() {
        return byObject.keySet();
    }

    @Nullable
    Entry entry(long id) {
        return journal.entry(id);
    }

    /** The id of the last entry at or before that time; 0 if none is retained. */
    long lastBy(long time) {
        int count = countWhile(entries, entry -> entry.time() <= time);
        return count == 0 ? 0 : entries.get(count - 1).id();
    }

    /** The entries about an object up to that id, oldest first. */
    List<Entry> about(Key<?> key, long until) {
        List<Entry> all = byObject.getOrDefault(key, List.of());
        return all.subList(0, countWhile(all, entry -> entry.id() <= until));
    }

    /** The arrivals of pods on that node from that time on. */
    List<Change> arrivals(String node, long since) {
        List<Change> all = arrivals.getOrDefault(node, List.of());
        return all.subList(countWhile(all, entry -> entry.time() < since), all.size());
    }

    private static int countWhile(List<? extends Entry> sorted, Predicate<Entry> early) {
        int low = 0;
        int high = sorted.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (early.test(sorted.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    EntryDescription describe(Entry entry) {
        List<Entry> earlier = about(entry.about(), entry.id() - 1);
        for (int i = earlier.size() - 1;
                entry instanceof Change && i >= 0 && !(earlier.get(i) instanceof Change);
                i--) {
            if (earlier.get(i) instanceof Note note && note.actor().equals(entry.actor())) {
                return EntryDescription.of(entry, true);
            }
        }
        return EntryDescription.of(entry, false);
    }

    /** The entry's line, even if it would be skipped in the middle of a chain. */
    CauseLink link(Entry entry) {
        CauseLink own = ancestor(entry.id()).link();
        if (own != null && own.entry == entry.id()) {
            return own;
        }
        Ancestor cause = ancestor(entry.cause());
        return new CauseLink(entry, describe(entry).text(), cause.link(), cause.cut());
    }

    /** A chain may be as long as the journal, so this does not recurse. */
    private Ancestor ancestor(long id) {
        Deque<Entry> undescribed = new ArrayDeque<>();
        Ancestor ancestor = known(id);
        for (long next = id; ancestor == null; ancestor = known(next)) {
            Entry entry = Objects.requireNonNull(journal.entry(next));
            undescribed.push(entry);
            next = entry.cause() < entry.id() ? entry.cause() : 0;
        }
        for (Entry entry : undescribed) {
            EntryDescription description = describe(entry);
            if (description.isSignificant()) {
                ancestor =
                        new Ancestor(new CauseLink(entry, description.text(), ancestor.link(), ancestor.cut()), false);
            }
            ancestors.put(entry.id(), ancestor);
        }
        return ancestor;
    }

    private @Nullable Ancestor known(long id) {
        if (id <= 0) {
            return ROOT;
        }
        return journal.entry(id) == null ? TRUNCATED : ancestors.get(id);
    }
}

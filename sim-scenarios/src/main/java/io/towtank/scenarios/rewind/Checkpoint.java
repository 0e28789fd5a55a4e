package io.towtank.scenarios.rewind;

import io.towtank.core.actor.LazyIndex;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state of all the mutable objects that a root leads to. Rewinding compares each with what was saved, and writes
 * back only what differs, which is far cheaper than building and starting a cluster again. Towtank's own fields are read
 * by reflection, and the JDK's collections through their public methods.
 */
public final class Checkpoint {
    private final Map<Class<?>, SavedFields> fields = new LinkedHashMap<>();
    private final List<SavedContents> contents = new ArrayList<>();
    /** These are restored last, since their comparators may read any other state. */
    private final List<SavedContents> sortedContents = new ArrayList<>();

    private final List<LazyIndex> lazyIndexes = new ArrayList<>();

    /** An object is of a class that {@link Treatment} does not know. */
    public static final class UnknownStateException extends Exception {
        private static final long serialVersionUID = 1;

        UnknownStateException(Class<?> type) {
            super("the state of a " + type.getName() + " cannot be saved");
        }
    }

    private Checkpoint() {}

    /**
     * Saves the present state. No thread but the caller's may be using the objects.
     *
     * @throws UnknownStateException if the root leads to an object whose state cannot be saved, such as a user's plugin
     */
    public static Checkpoint of(Object root) throws UnknownStateException {
        // An index that a run builds would be lost with each rewind.
        scan(root).lazyIndexes.forEach(LazyIndex::build);
        return scan(root);
    }

    private static Checkpoint scan(Object root) throws UnknownStateException {
        Checkpoint checkpoint = new Checkpoint();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>();
        Consumer<@Nullable Object> follow = object -> {
            if (object != null && Treatment.of(object) != Treatment.SKIP && seen.add(object)) {
                open.push(object);
            }
        };
        follow.accept(root);
        while (!open.isEmpty()) {
            Object next = open.pop();
            if (Treatment.of(next) == Treatment.UNKNOWN) {
                throw new UnknownStateException(next.getClass());
            }
            checkpoint.save(next, follow);
        }
        return checkpoint;
    }

    private void save(Object object, Consumer<@Nullable Object> follow) {
        if (object instanceof LazyIndex index) {
            lazyIndexes.add(index);
        }
        Treatment treatment = Treatment.of(object);
        if (treatment == Treatment.FIELDS) {
            fields.computeIfAbsent(object.getClass(), SavedFields::new).add(object, follow);
            return;
        }
        Object order = comparatorOf(object);
        follow.accept(order);
        for (Object element : SavedContents.elementsOf(object)) {
            follow.accept(element);
        }
        if (treatment == Treatment.CONTENTS) {
            (order == null ? contents : sortedContents).add(SavedContents.of(object));
        }
    }

    private static @Nullable Object comparatorOf(Object container) {
        if (container instanceof SortedMap<?, ?> map) {
            return map.comparator();
        }
        if (container instanceof SortedSet<?> set) {
            return set.comparator();
        }
        return container instanceof PriorityQueue<?> queue ? queue.comparator() : null;
    }

    /** Puts every object back as it was. What was read from them since is void, unless it is immutable. */
    public void rewind() {
        fields.values().forEach(SavedFields::restore);
        contents.forEach(SavedContents::restore);
        sortedContents.forEach(SavedContents::restore);
    }
}

package io.towtank.core.api.store;

import io.towtank.core.model.Key;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Finds a namespace's objects of one kind without a look at the others'. It must be told of each new one. */
final class ByNamespace {
    private final Storage storage;
    private final Kind<Unstructured> kind;
    private final Map<String, Set<String>> names = new HashMap<>();

    ByNamespace(Storage storage, Kind<Unstructured> kind) {
        this.storage = storage;
        this.kind = kind;
    }

    void add(Key<?> key) {
        names.computeIfAbsent(key.namespace(), namespace -> new TreeSet<>()).add(key.name());
    }

    /** Sorted by name. */
    List<Unstructured> in(String namespace) {
        Set<String> known = names.get(namespace);
        if (known == null) {
            return List.of();
        }
        List<Unstructured> found = new ArrayList<>(known.size());
        for (Iterator<String> each = known.iterator(); each.hasNext(); ) {
            Unstructured object = storage.get(kind.key(namespace, each.next()));
            if (object == null) {
                each.remove();
            } else {
                found.add(object);
            }
        }
        if (found.isEmpty()) {
            names.remove(namespace);
        }
        return found;
    }
}

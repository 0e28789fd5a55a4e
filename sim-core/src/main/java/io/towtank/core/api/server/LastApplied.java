package io.towtank.core.api.server;

import io.towtank.core.api.ApiServer;
import io.towtank.core.api.rules.Edits;
import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What was last applied to each object. kubectl keeps this in an annotation, which would double every object's size. */
final class LastApplied {
    private static final String ANNOTATION = "kubectl.kubernetes.io/last-applied-configuration";
    private static final int FIRST_SWEEP = 1024;

    private final ApiServer server;
    private final Map<Key<?>, Applied> byKey = new HashMap<>();
    private final List<Applied> initial = new ArrayList<>();
    private int nextSweep = FIRST_SWEEP;

    private record Applied(Key<?> key, String uid, Fields manifest) {}

    LastApplied(ApiServer server) {
        this.server = server;
    }

    /** The part of a manifest that applying it sets. */
    static Fields settable(Fields manifest) {
        List<String> identity = List.of("name", "namespace", "uid", "resourceVersion", "creationTimestamp");
        return manifest.without("status").edit("metadata", metadata -> metadata.without(identity));
    }

    /** As {@link #put}, for the objects of time 0. Few runs ever apply to those, so they are indexed only then. */
    void putInitial(ApiObject object, Fields manifest) {
        initial.add(new Applied(object.key(), object.uid(), manifest));
    }

    void put(ApiObject object, Fields manifest) {
        byKey.put(object.key(), new Applied(object.key(), object.uid(), manifest));
        if (byKey.size() > nextSweep) {
            byKey.keySet().removeIf(key -> server.get(key) == null);
            nextSweep = Math.max(FIRST_SWEEP, 2 * byKey.size());
        }
    }

    /** For an object of a dump, it is read from kubectl's annotation. */
    Fields get(ApiObject object) {
        initial.forEach(each -> byKey.putIfAbsent(each.key(), each));
        initial.clear();
        Applied applied = byKey.get(object.key());
        if (applied != null && applied.uid().equals(object.uid())) {
            return Edits.present(settable(applied.manifest()), "spec", spec -> spec.without("nodeName"));
        }
        String text = object.meta().annotations().string(ANNOTATION, "");
        return text.isBlank() ? Fields.EMPTY : settable(Json.parse(text, ANNOTATION + " of " + object));
    }
}

package io.towtank.core.api.internal;

import io.towtank.core.api.ApiServer;
import io.towtank.core.manifest.Json;
import io.towtank.core.manifest.internal.Memo;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Key;
import java.util.HashMap;
import java.util.Map;

/** What was last applied to each object. kubectl keeps this in an annotation, which would double every object's size. */
final class LastApplied {
    private static final String ANNOTATION = "kubectl.kubernetes.io/last-applied-configuration";
    private static final int FIRST_SWEEP = 1024;

    private final ApiServer server;
    private final Map<Key<?>, Applied> byKey = new HashMap<>();
    private final Memo<Fields, Fields> shared = new Memo<>();
    private int nextSweep = FIRST_SWEEP;

    private record Applied(String uid, Fields manifest) {}

    LastApplied(ApiServer server) {
        this.server = server;
    }

    /** The part of a manifest that applying it sets. */
    static Fields settable(Fields manifest) {
        return manifest.without("status")
                .edit(
                        "metadata",
                        metadata -> metadata.without("name")
                                .without("namespace")
                                .without("uid")
                                .without("resourceVersion")
                                .without("creationTimestamp"));
    }

    void put(ApiObject object, Fields manifest) {
        Fields settable = Edits.present(settable(manifest), "spec", spec -> spec.without("nodeName"));
        Fields known = shared.get(settable);
        if (known == null) {
            shared.put(settable, settable);
        }
        byKey.put(object.key(), new Applied(object.uid(), known == null ? settable : known));
        if (byKey.size() > nextSweep) {
            byKey.keySet().removeIf(key -> server.get(key) == null);
            nextSweep = Math.max(FIRST_SWEEP, 2 * byKey.size());
        }
    }

    /** An object of a dump tells it by its annotation, if at all. */
    Fields get(ApiObject object) {
        Applied applied = byKey.get(object.key());
        if (applied != null && applied.uid().equals(object.uid())) {
            return applied.manifest();
        }
        String text = object.meta().annotations().string(ANNOTATION, "");
        return text.isBlank() ? Fields.EMPTY : settable(Json.parse(text, ANNOTATION + " of " + object));
    }
}

package io.towtank.scenarios.server;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each object as the last client left it, which shows what the simulation's own components have changed since. */
final class LastWrites {
    private static final int FIRST_SWEEP = 1024;

    private final ApiServer store;
    private final Map<Key<?>, ApiObject> objects = new HashMap<>();
    private int nextSweep = FIRST_SWEEP;

    LastWrites(ApiServer store) {
        this.store = store;
    }

    /** Null if no client has written the object, or nobody else has since. */
    @Nullable
    ApiObject of(ApiObject current) {
        ApiObject last = objects.get(current.key());
        return last != null && last.uid().equals(current.uid()) && !last.equals(current) ? last : null;
    }

    void put(ApiObject written) {
        objects.put(written.key(), written);
        if (objects.size() > nextSweep) {
            objects.keySet().removeIf(key -> store.get(key) == null);
            nextSweep = Math.max(FIRST_SWEEP, 2 * objects.size());
        }
    }
}

package io.towtank.scenarios.server.rest;

import io.towtank.core.api.ApiException;
import io.towtank.core.journal.Change;
import io.towtank.core.journal.recorder.Footprint;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each object as a client last wrote it, so that {@code managedFields} can attribute later changes to the
 * controllers. Like etcd, it has a size quota, so that clients cannot fill the heap.
 */
final class LastClientWrites {
    private final long quota = Runtime.getRuntime().maxMemory() / 2;
    private final Map<Key<?>, ApiObject> objects = new HashMap<>();
    private long bytes;

    LastClientWrites(WatchCache watchCache) {
        watchCache.subscribe(this::observe);
    }

    /** Returns null if no client has written the object, or if it has not changed since. */
    @Nullable
    ApiObject ifChangedSince(ApiObject current) {
        ApiObject last = objects.get(current.key());
        return last != null && last.uid().equals(current.uid()) && !last.equals(current) ? last : null;
    }

    /** A write that frees space is always let through, as it may be the removal of a finalizer. */
    void checkQuota(@Nullable ApiObject current, ApiObject next) {
        long growth = Footprint.of(next) - bytesOf(current);
        if (growth > 0 && bytes + growth > quota) {
            throw new ApiException(
                    500,
                    "InternalError",
                    "etcdserver: mvcc: database space exceeded; delete objects, or give Towtank a larger heap with -Xmx");
        }
    }

    void put(ApiObject written) {
        bytes += bytesOf(written) - bytesOf(objects.put(written.key(), written));
    }

    private void observe(Change change) {
        if (change.removed()) {
            bytes -= bytesOf(objects.remove(change.about()));
        }
    }

    private static long bytesOf(@Nullable ApiObject object) {
        return object == null ? 0 : Footprint.of(object);
    }
}

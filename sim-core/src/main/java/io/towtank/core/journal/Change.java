package io.towtank.core.journal;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import org.jspecify.annotations.Nullable;

/**
 * A write to the API. Its id is the object's new {@code resourceVersion}.
 *
 * @param before the version that it replaced, or {@code null} when it created the object
 * @param object the new version; when it removed the object, its last state
 */
public record Change(
        long id,
        long time,
        String actor,
        long cause,
        @Nullable ApiObject before,
        ApiObject object,
        boolean removed) implements Entry {

    @Override
    public Key<?> about() {
        return object.key();
    }

    /** The new version, or {@code null} when the object is gone. */
    public @Nullable ApiObject after() {
        return removed ? null : object;
    }
}

package io.towtank.core.journal;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import org.jspecify.annotations.Nullable;

/** A write to the API. Its id is the object's new {@code resourceVersion}. */
public final class Change extends Entry {
    private final @Nullable ApiObject before;
    private final ApiObject object;
    private final boolean removed;

    /** A creation has nothing {@code before} it, and a removal has the last state as its {@code object}. */
    public Change(
            long id,
            long time,
            String actor,
            long cause,
            @Nullable ApiObject before,
            ApiObject object,
            boolean removed) {
        super(id, time, actor, cause);
        this.before = before;
        this.object = object;
        this.removed = removed;
    }

    @Override
    public Key<?> about() {
        return object.key();
    }

    /** The version that it replaced, or {@code null} when it created the object. */
    public @Nullable ApiObject before() {
        return before;
    }

    /** The new version, or {@code null} when the object is gone. */
    public @Nullable ApiObject after() {
        return removed ? null : object;
    }

    /** The new version; when the object is gone, its last state. */
    public ApiObject object() {
        return object;
    }

    /** Whether the object is gone. A deletion that only begins a grace period is no removal. */
    public boolean removed() {
        return removed;
    }

    @Override
    public String toString() {
        return object + (removed ? " removed" : before == null ? " created" : " changed");
    }
}

package io.towtank.core.api.store;

import io.towtank.core.api.Deletion;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Meta;

/** For an object that never passes the API server's admission, as a static pod does not. */
public final class Unstored {
    private Unstored() {}

    /** As a dry run would create it, with its defaults; or else a {@code BadInputException}. Nothing else is asked. */
    public static ApiObject created(ApiObject object) {
        Meta meta = object.meta();
        String name = meta.name().isEmpty() && !meta.generateName().isEmpty()
                ? Names.sample(meta.generateName())
                : meta.name();
        ApiObject named = Defaults.of(object.withMeta(meta.withName(object.namespace(), name)));
        Validation.checkNew(named);
        return named;
    }

    /** The same for a change. */
    public static ApiObject changed(ApiObject before, ApiObject after) {
        return Admission.changed(before, after);
    }

    /** As a deletion at that time would leave it. */
    public static ApiObject deleted(ApiObject object, Deletion options, long now) {
        return Termination.begin(object, options, now);
    }

    /** Whether an object in that state would be removed. */
    public static boolean isGone(ApiObject object) {
        return Termination.isOver(object);
    }
}

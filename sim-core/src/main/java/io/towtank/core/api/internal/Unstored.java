package io.towtank.core.api.internal;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Meta;

/** For an object that never passes the API server's admission, as a static pod does not. */
public final class Unstored {
    private Unstored() {}

    /** The object with its defaults. Throws {@code BadInputException} if it is invalid. */
    public static ApiObject checked(ApiObject object) {
        ApiObject defaulted = Defaults.of(object);
        Validation.checkNew(defaulted);
        return defaulted;
    }

    /** As a dry run would create it: with its defaults, if it is valid. Nothing else in the cluster is asked. */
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
}

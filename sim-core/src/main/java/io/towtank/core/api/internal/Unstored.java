package io.towtank.core.api.internal;

import io.towtank.core.model.ApiObject;

/** For an object that never passes the API server's admission, as a static pod does not. */
public final class Unstored {
    private Unstored() {}

    /** The object with its defaults. Throws {@code BadInputException} if it is invalid. */
    public static ApiObject checked(ApiObject object) {
        ApiObject defaulted = Defaults.of(object);
        Validation.checkNew(defaulted);
        return defaulted;
    }
}

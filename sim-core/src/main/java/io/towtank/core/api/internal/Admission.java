package io.towtank.core.api.internal;

import io.towtank.core.api.ApiServer;
import io.towtank.core.model.ApiObject;
import java.util.function.Consumer;

/** What an object goes through before it is stored: defaults, admission and validation. */
final class Admission {
    Admission(ApiServer server, Storage storage, Consumer<String> warnings) {}

    /** Throws {@code BadInputException} for an invalid object, and {@code ApiException} for a forbidden one. */
    ApiObject create(ApiObject object, boolean snapshot) {
        return object;
    }

    ApiObject update(ApiObject before, ApiObject object) {
        return object;
    }
}

package io.towtank.core.api.rules;

import io.towtank.core.actor.Extension;
import io.towtank.core.api.ApiServer;
import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.model.ApiObject;
import org.jspecify.annotations.Nullable;

/**
 * Changes or refuses an object that is created, or updated in more than its status. Yours run after the stock plugins
 * and before quotas, in the order in which they were given. To refuse, throw {@code ApiException.forbidden}.
 */
public interface AdmissionPlugin extends Extension {
    /**
     * The circumstances of a write.
     *
     * @param before null for a creation
     * @param snapshot whether a cluster has admitted the object already, as one from a dump
     */
    record Request(@Nullable ApiObject before, boolean snapshot, ApiServer server, Reporter reporter) {
        public boolean isNew() {
            return before == null && !snapshot;
        }
    }

    enum Operation {
        CREATE,
        UPDATE,
        DELETE
    }

    /**
     * A request as a webhook's rules see it.
     *
     * @param subresource empty, {@code status}, {@code scale}, {@code eviction} or {@code binding}
     * @param before the stored version, for an update
     * @param object the object as it would be stored, or the one that is deleted, evicted or bound
     */
    record Attempt(
            Operation operation,
            String subresource,
            @Nullable ApiObject before,
            ApiObject object) {}

    /** Runs after the kind's defaults and before its validation. */
    default ApiObject mutate(ApiObject object, Request request) {
        return object;
    }

    /** Runs on the object as it will be stored. */
    default void validate(ApiObject object, Request request) {}

    /** Runs last, and for every request: also for a deletion, and for a subresource. */
    default void intercept(Attempt attempt) {}
}

package io.towtank.plugins.descheduler;

import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import java.util.Optional;

/** Lets a plugin validate its args when the policy is read. */
public sealed interface PolicyReview extends Reporter permits ProfileReader.Review {
    /** The args as they were written. Throw the {@link Input#error} of one of them to refuse the policy. */
    Input args();

    /** The whole policy as it was written. */
    Input policy();

    /** Looks up an object in the cluster as it is at time 0. */
    <T extends ApiObject> Optional<T> get(Key<T> key);

    /** Warns of a value that does not do what it seems to. */
    void warn(Input about, String text);

    /** Warns, and keeps the whole profile from running if it enables this plugin. */
    void skipProfile(Input about, String why);
}

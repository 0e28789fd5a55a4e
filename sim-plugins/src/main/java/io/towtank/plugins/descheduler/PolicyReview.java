package io.towtank.plugins.descheduler;

import io.towtank.core.diagnostic.Reporter;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Key;
import java.util.Optional;

/** What a plugin is given to look over its args. */
public sealed interface PolicyReview extends Reporter permits ProfileReader.Review {
    /** The args as they were written. Throw the {@link Input#error} of one of them to refuse the policy. */
    Input args();

    /** The whole policy as it was written. */
    Input policy();

    /** An object of the cluster of time 0. */
    <T extends ApiObject> Optional<T> get(Key<T> key);

    /** Tells the user of a value that does not do what it seems to. */
    void warn(Input about, String text);

    /** Warns, and keeps the whole profile from running if it enables this plugin. */
    void skipProfile(Input about, String why);
}

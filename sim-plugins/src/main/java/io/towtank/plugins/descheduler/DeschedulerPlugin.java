package io.towtank.plugins.descheduler;

import io.towtank.core.actor.Extension;
import io.towtank.core.manifest.Input;

/**
 * A plugin that a {@code DeschedulerPolicy} can enable. Implement one or more of the subinterfaces, each of which is an
 * extension point. A plugin that is given to the builder replaces a built-in one of the same name.
 *
 * @param <A> the record that {@link Input#bind} reads its {@code args} into. To reject a value, throw an {@code
 * IllegalArgumentException} from the record's constructor.
 */
public interface DeschedulerPlugin<A extends Record> extends Extension {
    /** A policy refers to the plugin by this name. */
    default String name() {
        return getClass().getSimpleName();
    }

    Class<A> argsType();

    /** Validates the args when the policy is read, and returns the args to run with. */
    default A review(A args, PolicyReview review) {
        return args;
    }
}

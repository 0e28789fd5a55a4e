package io.towtank.plugins.descheduler;

import io.towtank.core.actor.Extension;
import io.towtank.core.manifest.Input;

/**
 * What a {@code DeschedulerPolicy} can name. Implement one or more of the interfaces that extend this one, each of which
 * is an extension point. A plugin that is given to the builder replaces a stock one of its name.
 *
 * @param <A> the record that its {@code args} are read into, as {@link Input#bind} describes. To refuse a value, throw an
 *     {@code IllegalArgumentException} from the record's constructor.
 */
public interface DeschedulerPlugin<A extends Record> extends Extension {
    /** Its name in a policy; by default, that of its class. */
    default String name() {
        return getClass().getSimpleName();
    }

    /** The record that its {@code args} are read into. */
    Class<A> argsType();

    /** Looks over its args when the policy is read, and returns those to run with. */
    default A review(A args, PolicyReview review) {
        return args;
    }
}

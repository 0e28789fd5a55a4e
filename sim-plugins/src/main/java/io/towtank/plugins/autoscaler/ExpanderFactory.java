package io.towtank.plugins.autoscaler;

import io.towtank.core.actor.ActorContext;
import io.towtank.core.actor.Extension;
import java.util.function.Function;

/**
 * Offers an expander to the flag {@code expander}. It replaces a stock one of the same name.
 *
 * @param create makes the expander each time that an autoscaler starts, from that autoscaler's context
 */
public record ExpanderFactory(String name, Function<ActorContext, Expander> create) implements Extension {
    /** For an expander that keeps no state. */
    public static ExpanderFactory of(String name, Expander expander) {
        return new ExpanderFactory(name, context -> expander);
    }
}

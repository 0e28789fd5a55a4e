package io.towtank.core.actor;

import java.util.List;

/**
 * Anything that can be added to a simulation: a {@link Component}, a plugin of one, or its settings. Hand it to the
 * builder, or list its class in {@code META-INF/services/io.towtank.core.actor.Extension}. One instance may serve many
 * simulations at once, so it must keep no state of a run.
 */
public interface Extension {
    /** Further extensions that come with this one. */
    default List<Extension> includes() {
        return List.of();
    }
}

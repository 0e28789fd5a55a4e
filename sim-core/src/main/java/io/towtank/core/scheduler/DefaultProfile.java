package io.towtank.core.scheduler;

import io.towtank.core.actor.Extension;
import java.util.List;

/** The plugins that every profile starts from, in order. {@code sim-plugins} supplies that of kube-scheduler. */
public record DefaultProfile(List<PluginFactory> plugins) implements Extension {
    /** Copies the list. One that is given to the builder takes the place of the stock one. */
    public DefaultProfile {
        plugins = List.copyOf(plugins);
    }

    @Override
    public List<Extension> includes() {
        return List.copyOf(plugins);
    }
}

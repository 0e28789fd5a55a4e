package com.example.scheduling;

import io.towtank.core.actor.Extension;
import io.towtank.core.scheduler.PluginFactory;
import java.util.List;

public final class MyPlugins implements Extension {
    @Override
    public List<Extension> includes() {
        return List.of(PluginFactory.score("Green", (pod, node) -> node.labels().has("green") ? 100 : 0));
    }
}

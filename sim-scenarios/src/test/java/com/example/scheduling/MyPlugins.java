package com.example.scheduling;

import io.towtank.core.actor.Extension;
import java.util.List;

public final class MyPlugins implements Extension {
    @Override
    public List<Extension> includes() {
        return List.of(Gang.FACTORY);
    }
}

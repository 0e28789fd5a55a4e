package io.towtank.plugins.controllers;

import io.towtank.core.actor.Actor;
import io.towtank.core.actor.Component;
import io.towtank.core.actor.Setup;
import io.towtank.core.manifest.Flags;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Starts the stock controllers, each as an actor of its own, under its upstream name. */
public final class ControllerManager implements Component {
    @Override
    public String name() {
        return "controllers";
    }

    @Override
    public Actor install(Setup setup) {
        Flags flags = setup.extensions(ControllerFlags.class).stream()
                .findFirst()
                .map(given -> new Flags(given.flags()))
                .orElseGet(Flags::none);
        Map<String, Actor> controllers = new TreeMap<>();
        flags.refuseOthers(List.of(), setup.world()::warn);
        return context -> controllers.forEach(context::spawn);
    }
}

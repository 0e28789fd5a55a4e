package io.towtank.plugins.controllers;

import io.towtank.core.actor.Extension;
import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import java.util.Map;

/** kube-controller-manager's flags, by their own names and without the dashes in front. */
public record ControllerFlags(Input flags) implements Extension {
    public static ControllerFlags of(Map<String, ?> flags) {
        return new ControllerFlags(Input.of(Fields.from(flags), "controller flags"));
    }
}

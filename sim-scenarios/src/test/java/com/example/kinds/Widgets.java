package com.example.kinds;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

public final class Widgets extends KindRules<Unstructured> {
    public Widgets() {
        super(Kind.namespaced("example.com/v1", "Widget", "wg"));
        addSubresources("status");
        addScale("spec.size", "status.size", null);
        addImmutable("spec.colour");
    }

    @Override
    public Unstructured withDefaults(Unstructured widget) {
        return widget.withSpec(widget.spec().withDefault("size", 1));
    }

    @Override
    public void validate(Unstructured widget) {
        Validation.inside(widget.body(), "spec", spec -> Validation.requiredOneOf(spec, "colour", "red", "blue"));
    }
}

package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Edits.canonical;
import static io.towtank.core.api.rules.Edits.present;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

final class RuntimeClasses extends KindRules<Unstructured> {
    RuntimeClasses() {
        super(Kind.RUNTIME_CLASS);
    }

    @Override
    public Unstructured withDefaults(Unstructured object) {
        return object.withBody(present(object.body(), "overhead", overhead -> canonical(overhead, "podFixed")));
    }
}

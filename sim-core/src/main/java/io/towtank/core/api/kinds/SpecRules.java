package io.towtank.core.api.kinds;

import static io.towtank.core.api.rules.Validation.inside;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.FieldPath;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

/** A built-in kind whose defaults and validation concern its {@code spec}. */
abstract class SpecRules extends KindRules<Unstructured> {
    SpecRules(Kind<Unstructured> kind) {
        super(kind);
    }

    abstract Fields defaultSpec(Fields spec);

    abstract void validateSpec(Fields spec);

    @Override
    public Unstructured withDefaults(Unstructured object) {
        return object.withBody(object.body().edit("spec", spec -> defaultSpec(ZeroValues.dropped(spec))));
    }

    @Override
    public void validate(Unstructured object) {
        inside(object.body(), "spec", this::validateSpec);
    }

    static void immutableOnceSet(Unstructured before, Unstructured after, String key) {
        Object old = before.spec().get(key);
        if (old != null && !old.equals("") && !old.equals(after.spec().get(key))) {
            Validation.immutable(before.body(), after.body(), new FieldPath("spec." + key));
        }
    }
}

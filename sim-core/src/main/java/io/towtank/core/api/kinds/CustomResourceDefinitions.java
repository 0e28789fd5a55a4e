package io.towtank.core.api.kinds;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

final class CustomResourceDefinitions extends KindRules<Unstructured> {
    CustomResourceDefinitions() {
        super(Kind.CUSTOM_RESOURCE_DEFINITION);
        addSubresources("status");
        addImmutable("spec.scope", "spec.names.kind");
    }

    /** A cluster may hold definitions from before schemas had to be structural. */
    @Override
    public void validateCreate(Unstructured definition, boolean snapshot) {
        if (!snapshot) {
            validate(definition);
        }
    }

    @Override
    public void validate(Unstructured definition) {
        StructuralSchema.validateStructure(definition.spec());
    }
}

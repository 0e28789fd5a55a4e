package io.towtank.plugins.devices.kinds;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

final class ResourceClaimTemplates extends KindRules<Unstructured> {
    ResourceClaimTemplates() {
        super(Kind.RESOURCE_CLAIM_TEMPLATE);
        addImmutable("spec");
    }

    @Override
    public Unstructured withDefaults(Unstructured template) {
        return ClaimSpecs.inCurrentVersion(
                template,
                template.spec().edit("spec", spec -> ClaimSpecs.withDefaults(spec, ClaimSpecs.isOld(template))));
    }

    @Override
    public void validate(Unstructured template) {
        validateCreate(template, false);
    }

    @Override
    public void validateCreate(Unstructured template, boolean snapshot) {
        Validation.inside(template.body(), "spec", outer -> {
            Validation.inside(outer, "metadata", metadata -> {
                Validation.inside(metadata, "labels", NameRules::labels);
                Validation.inside(metadata, "annotations", NameRules::annotations);
            });
            Validation.inside(outer, "spec", spec -> ClaimSpecs.validate(spec, snapshot));
        });
    }
}

package io.towtank.plugins.scheduler.coscheduling;

import io.towtank.core.api.rules.AdmissionPlugin;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Gangs;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Unstructured;

/** Validates PodGroups. Their kind is served only where a definition or an object brings it. */
public final class PodGroupRules implements AdmissionPlugin {
    @Override
    public void validate(ApiObject object, Request request) {
        if (object instanceof Unstructured group && group.kind().equals(Gangs.KIND)) {
            Validation.inside(group.body(), "spec", spec -> {
                Validation.between(spec, "minMember", 1, Integer.MAX_VALUE);
                Validation.between(spec, "scheduleTimeoutSeconds", Integer.MIN_VALUE, Integer.MAX_VALUE);
                Validation.inside(spec, "minResources", Resources::of);
            });
        }
    }
}

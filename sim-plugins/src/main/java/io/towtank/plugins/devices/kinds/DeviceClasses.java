package io.towtank.plugins.devices.kinds;

import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;

final class DeviceClasses extends KindRules<Unstructured> {
    DeviceClasses() {
        super(Kind.DEVICE_CLASS);
    }

    @Override
    public Unstructured withDefaults(Unstructured deviceClass) {
        return ClaimSpecs.inCurrentVersion(deviceClass, deviceClass.spec());
    }

    @Override
    public void validate(Unstructured deviceClass) {
        validateCreate(deviceClass, false);
    }

    @Override
    public void validateCreate(Unstructured deviceClass, boolean snapshot) {
        Validation.inside(deviceClass.body(), "spec", spec -> {
            ClaimSpecs.selectors(spec, snapshot);
            spec.objects("config");
        });
    }
}

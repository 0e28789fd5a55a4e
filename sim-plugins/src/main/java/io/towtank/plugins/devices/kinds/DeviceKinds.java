package io.towtank.plugins.devices.kinds;

import io.towtank.core.actor.Extension;
import java.util.List;

/** Adds the kinds of {@code resource.k8s.io}. {@code ServiceLoader} needs it to be public. */
public final class DeviceKinds implements Extension {
    @Override
    public List<Extension> includes() {
        return List.of(
                new DeviceClasses(),
                new ResourceSlices(),
                new ResourceClaims(),
                new ResourceClaimTemplates(),
                new AdminAccess());
    }
}

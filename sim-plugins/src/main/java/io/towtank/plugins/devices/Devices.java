package io.towtank.plugins.devices;

import io.towtank.core.model.ApiObject;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Unstructured;
import java.util.List;

/** Lists devices for those who count them. */
public final class Devices {
    private Devices() {}

    /** The devices that a ResourceSlice publishes, or that a ResourceClaim holds. */
    public static List<DeviceId> in(ApiObject object) {
        Unstructured given = (Unstructured) object;
        return object.kind().equals(Kind.RESOURCE_CLAIM)
                ? Claims.heldDevices(given)
                : new Slice(given.spec())
                        .devices.stream().map(device -> device.id).toList();
    }
}

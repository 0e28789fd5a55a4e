package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;

/** Names one device in the cluster. */
public record DeviceId(String driver, String pool, String name) {
    static DeviceId of(Fields result) {
        return new DeviceId(result.string("driver", ""), result.string("pool", ""), result.string("device", ""));
    }

    @Override
    public String toString() {
        return driver + "/" + pool + "/" + name;
    }
}

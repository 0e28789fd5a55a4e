package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import io.towtank.plugins.devices.cel.DeviceSelector;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One device of a slice. It remembers what each expression made of it. */
final class Device {
    final DeviceId id;
    final Slice slice;

    private final Fields fields;
    private final Map<String, DeviceSelector.Outcome> outcomes = new HashMap<>(4);

    Device(Slice slice, Fields fields) {
        this.id = new DeviceId(slice.driver, slice.pool, fields.string("name", ""));
        this.slice = slice;
        this.fields = fields;
    }

    DeviceSelector.Outcome test(Fields selector) {
        return outcomes.computeIfAbsent(
                DeviceSelector.expressionOf(selector),
                unseen -> DeviceSelector.of(selector).evaluate(id.driver(), fields));
    }

    /** The attribute of that fully qualified name, with its type. */
    @Nullable
    Object attribute(String name) {
        Fields attributes = fields.object("attributes");
        return attributes.has(name) || !name.startsWith(id.driver() + "/")
                ? attributes.get(name)
                : attributes.get(name.substring(id.driver().length() + 1));
    }
}

package io.towtank.core.kubelet;

import io.towtank.core.manifest.Input;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Semver;
import io.towtank.core.schema.Form;
import io.towtank.core.schema.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads a node group's {@code devices} into the specs of ResourceSlices that have no node yet. */
final class GroupDevices {
    private static final int MAX_IN_SLICE = 128;
    private static final String DRIVER = "[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?";

    private static final Form VERSION = Form.EMPTY.required(
            "version", Types.text("\\d+\\.\\d+\\.\\d+([-+].*)?", "a version such as 1.2.3"), "A semantic version.");

    static final Form FORM = Form.EMPTY
            .required(
                    "driver",
                    Types.text(DRIVER, "a DNS name such as gpu.nvidia.com"),
                    "The driver that publishes them.")
            .field("count", Types.integer(1, MAX_IN_SLICE), 1, "How many equal devices each node has.")
            .field(
                    "attributes",
                    Types.TEXT.or(Types.INTEGER, Types.BOOLEAN, VERSION).map(),
                    "Text, whole numbers and booleans; a version is written `{version: 1.2.3}`.")
            .field("capacity", Types.QUANTITY.map(), "What each device has, such as `memory`.");

    private GroupDevices() {}

    /** Each entry becomes one slice, in the pool of its driver. */
    static List<Fields> read(Input list) {
        List<Input> entries = list.elements();
        List<String> drivers = entries.stream()
                .map(entry -> FORM.check(entry).get("driver").string())
                .toList();
        Map<String, Integer> numbered = new HashMap<>();
        List<Fields> specs = new ArrayList<>();
        for (Input entry : entries) {
            String driver = entry.get("driver").string();
            if (!driver.matches(DRIVER)) {
                throw entry.get("driver").error("must be a DNS name such as gpu.nvidia.com");
            }
            int count = entry.get("count").or(1, given -> given.integer(1, MAX_IN_SLICE));
            int first = numbered.merge(driver, count, Integer::sum) - count;
            Fields device = device(entry);
            specs.add(Fields.of(
                    "driver", driver,
                    "pool",
                            Fields.of("name", "", "generation", 1L, "resourceSliceCount", (long)
                                    Collections.frequency(drivers, driver)),
                    "devices",
                            IntStream.range(first, first + count)
                                    .mapToObj(i -> device.with("name", "device-" + i))
                                    .toList()));
        }
        return specs;
    }

    private static Fields device(Input entry) {
        Fields.Builder attributes = Fields.builder();
        entry.get("attributes")
                .fields()
                .forEach((name, value) -> attributes.put(
                        name, typed(value, entry.get("attributes").get(name))));
        Fields.Builder capacity = Fields.builder();
        Input amounts = entry.get("capacity");
        amounts.entries().values().forEach(Input::nonNegativeQuantity);
        Resources.quantities(amounts.fields())
                .forEach((name, amount) -> capacity.put(name, Fields.of("value", amount.toString())));
        return Fields.EMPTY
                .withUnlessZero("attributes", attributes.build())
                .withUnlessZero("capacity", capacity.build());
    }

    private static Fields typed(Object value, Input place) {
        if (value instanceof String || value instanceof Long || value instanceof Boolean) {
            return Fields.of(value instanceof String ? "string" : value instanceof Long ? "int" : "bool", value);
        }
        if (!(value instanceof Fields)) {
            throw place.error("must be text, a whole number, a boolean, or {version: 1.2.3}");
        }
        Input version = VERSION.check(place).get("version");
        version.parsed(() -> Semver.parse(version.text()));
        return Fields.of("version", version.text());
    }
}

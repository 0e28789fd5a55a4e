package io.towtank.plugins.devices;

import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.devices.cel.DeviceSelector;
import java.util.List;
import java.util.stream.Stream;

/** One choice of one request, with its class, as the allocator matches it against devices. */
record Demand(Unstructured claim, DeviceRequest request, Unstructured deviceClass) {
    /** Runs the class's selectors and then the request's, until one does not match. */
    DeviceSelector.Outcome test(Device device) {
        DeviceSelector.Outcome outcome = test(device, deviceClass.spec(), deviceClass);
        return outcome.matches() ? test(device, request.fields(), claim) : outcome;
    }

    boolean selects(Device device) {
        DeviceSelector.Outcome outcome = test(device);
        if (outcome.error() != null) {
            throw new AllocationException(outcome.error());
        }
        return outcome.matches();
    }

    private static DeviceSelector.Outcome test(Device device, Fields holder, Unstructured source) {
        List<?> selectors = holder.list("selectors");
        for (int i = 0; i < selectors.size(); i++) {
            DeviceSelector.Outcome outcome = device.test((Fields) selectors.get(i));
            if (outcome.error() != null) {
                return new DeviceSelector.Outcome(
                        false, describe(source) + ": selector #" + i + ": " + outcome.error());
            } else if (!outcome.matches()) {
                return outcome;
            }
        }
        return DeviceSelector.Outcome.MATCH;
    }

    static String describe(Unstructured source) {
        return source.kind().isNamespaced()
                ? "claim " + source.namespace() + "/" + source.name()
                : "class " + source.name();
    }

    /** The selectors that cannot be evaluated here. */
    Stream<Fields> unsupportedSelectors() {
        return Stream.concat(
                        deviceClass.spec().objects("selectors").stream(),
                        request.fields().objects("selectors").stream())
                .filter(selector -> !DeviceSelector.of(selector).problem().isEmpty());
    }

    AllocationException error(String text) {
        return new AllocationException(describe(claim) + ", request "
                + request.name().substring(request.name().indexOf('/') + 1) + ": " + text);
    }
}

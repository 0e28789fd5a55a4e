package io.towtank.plugins.devices.kinds;

import io.towtank.core.api.rules.Column;
import io.towtank.core.api.rules.KindRules;
import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Kind;
import io.towtank.core.model.Resources;
import io.towtank.core.model.Semver;
import io.towtank.core.model.Unstructured;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

final class ResourceSlices extends KindRules<Unstructured> {
    private static final int MAX_DEVICES = 128;

    ResourceSlices() {
        super(Kind.RESOURCE_SLICE);
        addSelectableFields("spec.nodeName", "spec.driver");
        addImmutable("spec.nodeName", "spec.driver", "spec.pool.name");
    }

    @Override
    public Unstructured withDefaults(Unstructured slice) {
        return ClaimSpecs.inCurrentVersion(
                slice,
                ClaimSpecs.isOld(slice)
                        ? ClaimSpecs.editEach(slice.spec(), "devices", ResourceSlices::converted)
                        : slice.spec());
    }

    private static Fields converted(Fields old) {
        Fields device = Fields.builder()
                .putAll(old.without("basic"))
                .putAll(old.object("basic"))
                .build();
        Fields.Builder capacity = Fields.builder();
        device.object("capacity")
                .forEach((name, amount) ->
                        capacity.put(name, amount instanceof Fields ? amount : Fields.of("value", amount)));
        return device.withUnlessZero("capacity", capacity.build());
    }

    @Override
    public void validate(Unstructured slice) {
        Validation.inside(slice.body(), "spec", spec -> {
            Validation.text(spec, "driver");
            Validation.under("pool", () -> pool(spec.object("pool")));
            reach(spec);
            Set<String> names = new HashSet<>();
            ClaimSpecs.atMost(spec, "devices", MAX_DEVICES);
            Validation.forEach(spec, "devices", device -> {
                ClaimSpecs.uniqueName(device, "", names);
                forEachValue(device, "attributes", ResourceSlices::attribute);
                forEachValue(device, "capacity", capacity -> {
                    if (Resources.quantities(Fields.of("value", capacity.get("value")))
                            .isEmpty()) {
                        throw Validation.required("value", "");
                    }
                });
            });
        });
    }

    private static void pool(Fields pool) {
        Validation.text(pool, "name");
        Validation.notNegative(pool, "generation");
        if (pool.number("resourceSliceCount", 0) <= 0) {
            throw Validation.invalid(
                    "resourceSliceCount", pool.number("resourceSliceCount", 0), "must be greater than zero");
        }
    }

    private static void reach(Fields spec) {
        List<Boolean> ways = List.of(
                !spec.string("nodeName", "").isEmpty(),
                spec.has("nodeSelector"),
                spec.bool("allNodes", false),
                spec.bool("perDeviceNodeSelection", false));
        if (Collections.frequency(ways, true) != 1) {
            throw Validation.required(
                    "nodeName",
                    "exactly one of `nodeName`, `nodeSelector`, `allNodes`, `perDeviceNodeSelection` is required");
        }
        Validation.inside(spec, "nodeSelector", selector -> {
            NameRules.nodeSelector(selector);
            if (selector.list("nodeSelectorTerms").size() != 1) {
                throw Validation.invalid(
                        "nodeSelectorTerms",
                        selector.get("nodeSelectorTerms"),
                        "must have exactly one node selector term");
            }
        });
    }

    private static void forEachValue(Fields device, String key, Consumer<Fields> check) {
        Validation.inside(device, key, values -> values.keys().forEach(name -> Validation.inside(values, name, check)));
    }

    private static void attribute(Fields typed) {
        switch (typed.size() == 1 ? typed.keyAt(0) : "") {
            case "int" -> typed.number("int");
            case "bool" -> typed.bool("bool", false);
            case "string" -> typed.string("string");
            case "version" -> Validation.under("version", () -> Semver.parse(String.valueOf(typed.get("version"))));
            case "ints", "bools", "strings", "versions" -> typed.list(typed.keyAt(0));
            default -> throw new BadInputException("exactly one of int, bool, string and version must be specified");
        }
    }

    @Override
    public List<Column> columns() {
        return List.of(
                Column.NAME,
                Column.text("Node", "spec.nodeName", ""),
                Column.text("Driver", "spec.driver", ""),
                Column.text("Pool", "spec.pool.name", ""),
                Column.AGE);
    }
}

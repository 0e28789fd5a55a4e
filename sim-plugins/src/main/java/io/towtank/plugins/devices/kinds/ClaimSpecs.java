package io.towtank.plugins.devices.kinds;

import io.towtank.core.api.rules.NameRules;
import io.towtank.core.api.rules.Validation;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import io.towtank.core.model.Unstructured;
import io.towtank.plugins.devices.cel.DeviceSelector;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The defaults and the validation of a claim's spec, which templates share. */
final class ClaimSpecs {
    private static final int MAX_ENTRIES = 32;
    private static final int MAX_CHOICES = 8;
    private static final int MAX_EXPRESSION = 10 * 1024;

    private ClaimSpecs() {}

    /** Whether it has the layout from before {@code v1beta2}: no {@code exactly} in requests, and {@code basic} in devices. */
    static boolean isOld(Unstructured object) {
        String version = object.body().string("apiVersion", "");
        return version.endsWith("/v1beta1") || version.endsWith("/v1alpha3");
    }

    static Unstructured inCurrentVersion(Unstructured object, Fields spec) {
        Fields body = object.body().with("spec", spec);
        return object.withBody(
                body.has("apiVersion") ? body.with("apiVersion", object.kind().apiVersion()) : body);
    }

    /** Returns the same instance if nothing changes, so that the claims of a template share its compiled selectors. */
    static Fields withDefaults(Fields spec, boolean old) {
        Fields filled = spec.edit(
                "devices", devices -> editEach(devices, "requests", request -> withRequestDefaults(request, old)));
        return filled.equals(spec) ? spec : filled;
    }

    private static Fields withRequestDefaults(Fields request, boolean old) {
        if (old && !request.has("firstAvailable") && !request.has("exactly")) {
            return Fields.of("name", request.get("name"), "exactly", withCount(request.without("name")));
        }
        Fields filled = editEach(request, "firstAvailable", ClaimSpecs::withCount);
        return filled.has("exactly") ? filled.edit("exactly", ClaimSpecs::withCount) : filled;
    }

    private static Fields withCount(Fields choice) {
        Fields filled = choice.withDefault("allocationMode", "ExactCount");
        return "ExactCount".equals(filled.get("allocationMode")) && filled.number("count", 0) == 0
                ? filled.with("count", 1L)
                : filled;
    }

    static Fields editEach(Fields fields, String key, UnaryOperator<Fields> change) {
        return fields.has(key) ? fields.with(key, fields.objects(key, change)) : fields;
    }

    /** The expressions of a {@code trusted} spec are not compiled, since a cluster has accepted them already. */
    static void validate(Fields spec, boolean trusted) {
        Validation.inside(spec, "devices", devices -> {
            Set<String> names = new HashSet<>();
            atMost(devices, "requests", MAX_ENTRIES);
            Validation.forEach(devices, "requests", request -> request(request, names, trusted));
            Validation.forEach(devices, "config", config -> references(config, names));
            Validation.forEach(devices, "constraints", constraint -> {
                references(constraint, names);
                if (!constraint.has("distinctAttribute")
                        && !Validation.text(constraint, "matchAttribute").contains("/")) {
                    throw Validation.invalid(
                            "matchAttribute", constraint.get("matchAttribute"), "must include a domain");
                }
            });
        });
    }

    private static void request(Fields request, Set<String> names, boolean trusted) {
        String name = uniqueName(request, "", names);
        if (request.has("exactly") == !request.list("firstAvailable").isEmpty()) {
            throw Validation.required("exactly", "exactly one of `exactly` or `firstAvailable` is required");
        }
        Validation.inside(request, "exactly", choice -> choice(choice, trusted));
        atMost(request, "firstAvailable", MAX_CHOICES);
        Validation.forEach(request, "firstAvailable", choice -> {
            uniqueName(choice, name + "/", names);
            choice(choice, trusted);
        });
    }

    static String uniqueName(Fields entry, String prefix, Set<String> names) {
        String name = Validation.text(entry, "name");
        NameRules.label("name", name);
        if (!names.add(prefix + name)) {
            throw Validation.duplicate("name", name);
        }
        return name;
    }

    private static void choice(Fields choice, boolean trusted) {
        NameRules.subdomain("deviceClassName", Validation.text(choice, "deviceClassName"));
        boolean all =
                Validation.oneOf(choice, "allocationMode", "All", "ExactCount").equals("All");
        long count = choice.number("count", 0);
        if (all ? count != 0 : count <= 0) {
            throw Validation.invalid(
                    "count",
                    count,
                    all ? "must not be specified when allocationMode is 'All'" : "must be greater than zero");
        }
        choice.bool("adminAccess", false);
        selectors(choice, trusted);
    }

    private static void references(Fields rule, Set<String> names) {
        for (String name : rule.strings("requests")) {
            if (!names.contains(name)) {
                throw Validation.invalid(
                        "requests",
                        name,
                        "must be the name of a request in the claim or the name of a request and a subrequest separated by '/'");
            }
        }
    }

    static void selectors(Fields holder, boolean trusted) {
        atMost(holder, "selectors", MAX_ENTRIES);
        Validation.forEach(holder, "selectors", selector -> {
            Validation.under(
                    "cel",
                    () -> NameRules.atMost(
                            "expression", Validation.text(selector.object("cel"), "expression"), MAX_EXPRESSION));
            DeviceSelector compiled = trusted ? null : DeviceSelector.of(selector);
            if (compiled != null && !compiled.problem().isEmpty()) {

                throw Validation.invalid(
                        "cel.expression",
                        DeviceSelector.expressionOf(selector),
                        "compilation failed: " + compiled.problem());
            }
        });
    }

    static void atMost(Fields fields, String key, int most) {
        int size = fields.list(key).size();
        if (size > most) {
            throw new BadInputException("Too many: " + size + ": must have at most " + most + " items").under(key);
        }
    }
}

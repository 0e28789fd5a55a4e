package io.towtank.core.api.kinds;

import static io.towtank.core.api.kinds.SchemaExtensions.EMBEDDED;
import static io.towtank.core.api.kinds.SchemaExtensions.LIST_TYPE;
import static io.towtank.core.api.kinds.SchemaExtensions.RULES;
import static io.towtank.core.api.rules.Validation.forEach;
import static io.towtank.core.api.rules.Validation.forbidden;
import static io.towtank.core.api.rules.Validation.inside;
import static io.towtank.core.api.rules.Validation.invalid;
import static io.towtank.core.api.rules.Validation.oneOf;
import static io.towtank.core.api.rules.Validation.required;
import static io.towtank.core.api.rules.Validation.under;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.towtank.core.cel.ValidationRule;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.List;
import java.util.function.Consumer;

/** The rules for the schemas of a CustomResourceDefinition. */
public final class StructuralSchema {
    private static final String PRESERVE = "x-kubernetes-preserve-unknown-fields";
    private static final String INT_OR_STRING = "x-kubernetes-int-or-string";
    private static final String MAP_KEYS = "x-kubernetes-list-map-keys";
    private static final List<String> JUNCTORS = List.of("allOf", "anyOf", "oneOf");
    private static final List<String> UNSUPPORTED =
            List.of("$ref", "id", "definitions", "dependencies", "patternProperties", "additionalItems");
    private static final List<String> NOT_IN_JUNCTORS =
            List.of("type", "description", "title", "default", "additionalProperties", LIST_TYPE, RULES);

    /** Checks one schema of the tree. Below a list without keys, no stored value corresponds to a new one. */
    private interface Check {
        void accept(Fields schema, boolean correlatable);
    }

    private StructuralSchema() {}

    /** The rules that need no library, and so cost next to nothing when a chart is loaded. */
    static void validateStructure(Fields spec) {
        forEachRoot(spec, root -> {
            if (!root.has("type") && !root.bool(PRESERVE, false)) {
                throw required("type", "must not be empty at the root");
            } else if (!root.string("type", "object").equals("object")) {
                throw invalid("type", root.get("type"), "must be object at the root");
            } else if (!root.object("properties")
                    .object("metadata")
                    .object("properties")
                    .without(List.of("name", "generateName"))
                    .isEmpty()) {
                throw forbidden(
                        "properties[metadata]",
                        "must not specify anything other than name and generateName, but metadata is implicitly specified");
            }
            forEachBranch(root, branch -> requireDeclared(root, branch));
            walk(root, true, (schema, correlatable) -> validateNode(schema));
        });
    }

    /** Checks the structure and each default, and compiles each pattern and CEL rule. */
    public static void validate(Fields spec) {
        validateStructure(spec);
        forEachRoot(spec, root -> walk(root.with(EMBEDDED, true), true, StructuralSchema::compile));
    }

    /** The real server names a schema that all versions share {@code spec.validation}. */
    private static void forEachRoot(Fields spec, Consumer<Fields> check) {
        List<Fields> roots =
                spec.objects("versions", version -> version.object("schema").object("openAPIV3Schema"));
        boolean shared = roots.stream().allMatch(root -> root.equals(roots.get(0)));
        for (int i = 0; i < (shared ? Math.min(1, roots.size()) : roots.size()); i++) {
            Fields root = roots.get(i);
            if (!root.isEmpty()) {
                under(
                        (shared ? "spec.validation" : "spec.versions[" + i + "].schema") + ".openAPIV3Schema",
                        () -> check.accept(root));
            }
        }
    }

    private static void walk(Fields schema, boolean correlatable, Check check) {
        check.accept(schema, correlatable);
        Fields properties = schema.object("properties");
        for (int i = 0; i < properties.size(); i++) {
            try {
                walk(properties.valueAt(i) instanceof Fields inner ? inner : Fields.EMPTY, correlatable, check);
            } catch (BadInputException problem) {
                throw problem.under("properties[" + properties.keyAt(i) + "]");
            }
        }
        if (schema.get("additionalProperties") instanceof Fields values) {
            under("additionalProperties", () -> walk(values, correlatable, check));
        }
        if (schema.has("items")) {
            inside(schema, "items", items -> walk(items, correlatable && "map".equals(schema.get(LIST_TYPE)), check));
        }
    }

    private static void validateNode(Fields schema) {
        String type = oneOf(schema, "type", "array", "boolean", "integer", "number", "object", "string");
        if (type.isEmpty() && !schema.bool(PRESERVE, false) && !schema.bool(INT_OR_STRING, false)) {
            throw required("type", "must not be empty for specified object fields");
        } else if (type.equals("array") && !schema.has("items")) {
            throw required("items", "must be specified");
        }
        for (int i = 0; i < schema.size(); i++) {
            validateKeyword(schema, schema.keyAt(i), schema.valueAt(i));
        }
    }

    private static void validateKeyword(Fields schema, String keyword, Object value) {
        boolean on = Boolean.TRUE.equals(value);
        if (UNSUPPORTED.contains(keyword)) {
            throw forbidden(keyword, keyword + " is not supported");
        } else if (keyword.equals(PRESERVE) && Boolean.FALSE.equals(value)) {
            throw invalid(PRESERVE, false, "must be true or undefined");
        } else if (keyword.equals("uniqueItems") && on) {
            throw forbidden(
                    keyword, "uniqueItems cannot be set to true since the runtime complexity becomes quadratic");
        } else if (keyword.equals("additionalProperties")
                && !on
                && !schema.object("properties").isEmpty()) {
            throw forbidden(keyword, "additionalProperties and properties are mutual exclusive");
        } else if (keyword.equals(EMBEDDED)
                && on
                && !schema.has(PRESERVE)
                && schema.object("properties").isEmpty()) {
            throw required("properties", "must not be empty if " + EMBEDDED + " is true without " + PRESERVE);
        } else if (keyword.equals(LIST_TYPE)) {
            validateList(schema);
        } else if (keyword.equals(RULES)) {
            forEach(schema, RULES, entry -> {
                if (entry.string("rule", "").isBlank()) {
                    throw required("rule", "rule is not specified");
                }
            });
        } else if (JUNCTORS.contains(keyword) && !isIntOrString(value) && !schema.bool(INT_OR_STRING, false)) {
            forEach(schema, keyword, StructuralSchema::validateBranch);
        } else if (keyword.equals("not")) {
            inside(schema, keyword, StructuralSchema::validateBranch);
        }
    }

    private static boolean isIntOrString(Object branches) {
        return List.of(Fields.of("type", "integer"), Fields.of("type", "string"))
                .equals(branches);
    }

    private static void validateBranch(Fields branch) {
        for (String keyword : NOT_IN_JUNCTORS) {
            if (branch.has(keyword)) {
                throw forbidden(keyword, "must be empty to be structural");
            }
        }
        Fields properties = branch.object("properties");
        properties
                .keys()
                .forEach(key -> under("properties[" + key + "]", () -> validateBranch(properties.object(key))));
        inside(branch, "items", StructuralSchema::validateBranch);
        if (!isIntOrString(branch.list("anyOf"))) {
            forEachBranch(branch, StructuralSchema::validateBranch);
        }
    }

    private static void forEachBranch(Fields schema, Consumer<Fields> check) {
        JUNCTORS.forEach(junctor -> forEach(schema, junctor, check));
        inside(schema, "not", check);
    }

    /** The real server asks this only of the root's branches. */
    private static void requireDeclared(Fields root, Fields branch) {
        for (String key : branch.object("properties").keys()) {
            if (!root.object("properties").has(key)) {
                throw required(
                        "properties[" + key + "]", "it must also be declared outside allOf, anyOf, oneOf and not");
            }
        }
    }

    private static void validateList(Fields schema) {
        String listType = oneOf(schema, LIST_TYPE, "atomic", "set", "map");
        Fields items = schema.object("items");
        if (listType.equals("set")
                && "object".equals(items.get("type"))
                && !"atomic".equals(items.get("x-kubernetes-map-type"))) {
            throw invalid(
                    "items.x-kubernetes-map-type",
                    items.get("x-kubernetes-map-type"),
                    "must be atomic as item of a list with " + LIST_TYPE + "=set");
        }
        List<String> keys = schema.strings(MAP_KEYS);
        if (listType.equals("map") && keys.isEmpty()) {
            throw required(MAP_KEYS, "must not be empty if " + LIST_TYPE + " is map");
        }
        for (String key : keys) {
            if (!items.object("properties").has(key)) {
                throw invalid(MAP_KEYS, keys, "entries must all be names of item properties");
            } else if (!items.list("required").contains(key)
                    && !items.object("properties").object(key).has("default")) {
                throw required(
                        "items.properties[" + key + "].default",
                        "this property is in " + MAP_KEYS + ", so it must have a default or be a required property");
            }
        }
    }

    private static void compile(Fields schema, boolean correlatable) {
        if (schema.get("pattern") instanceof String pattern) {
            Patterns.validate(pattern);
        }
        forEach(schema, RULES, entry -> {
            if (!correlatable && ValidationRule.isTransition(entry)) {
                throw invalid(
                        "rule",
                        entry.get("rule"),
                        "oldSelf cannot be used on the uncorrelatable portion of the schema");
            }
            ValidationRule unused = new ValidationRule(schema, entry);
        });
        Object given = schema.get("default");
        if (given != null) {
            CustomSchema.pruned(
                    Fields.of("properties", Fields.of("default", schema)), Fields.of("default", given), unknown -> {
                        throw invalid("default", given, "must not have unknown fields");
                    });
            under("default", () -> SchemaValidator.validateDefault(schema, CustomSchema.defaulted(schema, given)));
        }
    }

    /** Keeps the library for Go's regular expressions from loading with the outer class. */
    private static final class Patterns {
        static void validate(String pattern) {
            try {
                Pattern unused = Pattern.compile(pattern);
            } catch (PatternSyntaxException problem) {
                throw invalid(
                        "pattern", pattern, "must be a valid regular expression, but isn't: " + problem.getMessage());
            }
        }
    }
}

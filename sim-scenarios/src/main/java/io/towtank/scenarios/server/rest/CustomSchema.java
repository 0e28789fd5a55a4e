package io.towtank.scenarios.server.rest;

import io.towtank.core.manifest.reader.Json;
import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a definition's structural schema does to a custom resource: it prunes, defaults and validates. */
final class CustomSchema {
    private static final List<String> OF_EVERY_OBJECT = List.of("apiVersion", "kind", "metadata");
    private static final List<String> UNCHECKED =
            List.of("x-kubernetes-validations", "oneOf", "allOf", "not", "multipleOf");

    private CustomSchema() {}

    /** The schema of an object's field, or null if it has none. */
    static @Nullable Fields field(Fields schema, String key) {
        return schema.get("properties") instanceof Fields properties && properties.get(key) instanceof Fields declared
                ? declared
                : schema.get("additionalProperties") instanceof Fields any ? any : null;
    }

    /** The object without the fields that the schema does not know, whose paths are told. */
    static Fields pruned(Fields schema, Fields object, Consumer<String> unknown) {
        return schema.isEmpty() ? object : (Fields) prune(schema, object, "", unknown);
    }

    /** The object with its defaults. Throws {@link BadInputException} if it then breaks the schema. */
    static Fields checked(Fields schema, Fields object, Consumer<String> warnings) {
        Fields whole = (Fields) defaulted(schema, object);
        check(schema, whole, warnings);
        return whole;
    }

    /** The value with its defaults, which the real server also gives to what it reads from its store. */
    static Object defaulted(Fields schema, Object value) {
        if (value instanceof List<?> list && schema.get("items") instanceof Fields items) {
            return list.stream().map(element -> defaulted(items, element)).toList();
        }
        if (!(value instanceof Fields given) || schema.isEmpty()) {
            return value;
        }
        Fields.Builder filled = Fields.builder().putAll(given);
        if (schema.get("properties") instanceof Fields properties) {
            properties.forEach((key, declared) ->
                    filled.put(key, !given.has(key) && declared instanceof Fields rules ? rules.get("default") : null));
        }
        filled.build()
                .forEach((key, inner) -> filled.put(
                        key, defaulted(Objects.requireNonNullElse(field(schema, key), Fields.EMPTY), inner)));
        return filled.build();
    }

    private static Object prune(Fields schema, Object value, String path, Consumer<String> unknown) {
        if (value instanceof List<?> list && schema.get("items") instanceof Fields items) {
            List<Object> kept = new ArrayList<>();
            list.forEach(element -> kept.add(prune(items, element, path + "[" + kept.size() + "]", unknown)));
            return kept;
        }
        if (!(value instanceof Fields fields)) {
            return value;
        }
        boolean isObject = path.isEmpty() || schema.bool("x-kubernetes-embedded-resource", false);
        boolean open = schema.bool("x-kubernetes-preserve-unknown-fields", false)
                || Boolean.TRUE.equals(schema.get("additionalProperties"));
        Fields.Builder kept = Fields.builder();
        fields.forEach((key, inner) -> {
            Fields declared = field(schema, key);
            String place = path.isEmpty() ? key : path + "." + key;
            if ((isObject && OF_EVERY_OBJECT.contains(key)) || (open && declared == null)) {
                kept.put(key, inner);
            } else if (declared != null) {
                kept.put(key, prune(declared, inner, place, unknown));
            } else {
                unknown.accept(place);
            }
        });
        return kept.build();
    }

    private static void check(Fields schema, Object value, Consumer<String> warnings) {
        UNCHECKED.stream()
                .filter(schema::has)
                .forEach(rule ->
                        warnings.accept(rule + " in a custom resource's schema is not modelled: it refuses no object"));
        String type = schema.string("type", "");
        if (!type.isEmpty() && !type.equals(typeOf(value)) && !(type.equals("number") && value instanceof Long)) {
            throw new BadInputException("Invalid value: \"" + typeOf(value) + "\": must be of type " + type);
        }
        if (schema.has("enum") && !schema.list("enum").contains(value)) {
            throw new BadInputException("Unsupported value: " + Json.text(value) + ": supported values: "
                    + schema.list("enum").stream().map(Json::text).collect(Collectors.joining(", ")));
        }
        if (value instanceof Fields fields) {
            checkObject(schema, fields, warnings);
        } else if (value instanceof List<?> list) {
            checkSize(schema, list.size(), "Items");
            for (int i = 0; i < list.size(); i++) {
                checkUnder("[" + i + "]", schema.object("items"), list.get(i), warnings);
            }
        } else if (value instanceof String text) {
            checkSize(schema, text.codePointCount(0, text.length()), "Length");
            checkPattern(schema.string("pattern", ""), text, warnings);
        } else if (value instanceof Number number) {
            checkBound(schema, number, "minimum", "exclusiveMinimum", -1);
            checkBound(schema, number, "maximum", "exclusiveMaximum", 1);
        }
    }

    private static void checkObject(Fields schema, Fields object, Consumer<String> warnings) {
        for (String key : schema.strings("required")) {
            if (!object.has(key)) {
                throw new BadInputException("Required value").under(key);
            }
        }
        checkSize(schema, object.size(), "Properties");
        object.forEach((key, value) -> {
            Fields declared = field(schema, key);
            if (declared != null) {
                checkUnder(key, declared, value, warnings);
            }
        });
    }

    private static void checkUnder(String step, Fields schema, Object value, Consumer<String> warnings) {
        try {
            check(schema, value, warnings);
        } catch (BadInputException problem) {
            throw problem.under(step);
        }
    }

    private static void checkSize(Fields schema, int size, String measure) {
        if (size < schema.number("min" + measure, 0)) {
            throw new BadInputException(
                    "Invalid value: " + size + " is below the min" + measure + " of " + schema.get("min" + measure));
        } else if (size > schema.number("max" + measure, Long.MAX_VALUE)) {
            throw new BadInputException(
                    "Invalid value: " + size + " is above the max" + measure + " of " + schema.get("max" + measure));
        }
    }

    private static void checkBound(Fields schema, Number value, String name, String exclusive, int outside) {
        if (schema.get(name) instanceof Number bound) {
            int side = Double.compare(value.doubleValue(), bound.doubleValue());
            boolean strict = schema.bool(exclusive, false);
            if (side * outside > 0 || (side == 0 && strict)) {
                throw new BadInputException("Invalid value: " + value + ": should be "
                        + (outside < 0 ? "greater" : "less") + " than " + (strict ? "" : "or equal to ") + bound);
            }
        }
    }

    private static void checkPattern(String pattern, String text, Consumer<String> warnings) {
        try {
            if (!pattern.isEmpty() && !Pattern.compile(pattern).matcher(text).find()) {
                throw new BadInputException("Invalid value: " + Json.text(text) + ": should match '" + pattern + "'");
            }
        } catch (PatternSyntaxException | StackOverflowError beyondJava) {
            warnings.accept("the pattern " + pattern + " in a custom resource's schema could not be checked");
        }
    }

    private static String typeOf(Object value) {
        if (value instanceof Number) {
            return value instanceof Long ? "integer" : "number";
        }
        return value instanceof Fields
                ? "object"
                : value instanceof List ? "array" : value instanceof Boolean ? "boolean" : "string";
    }
}

package io.towtank.core.api.kinds;

import io.towtank.core.model.BadInputException;
import io.towtank.core.model.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a definition's structural schema does to a custom resource: pruning and defaults. */
public final class CustomSchema {
    private static final List<String> OF_EVERY_OBJECT = List.of("apiVersion", "kind", "metadata");

    private CustomSchema() {}

    /** The schema of an object's field, or null if it has none. */
    public static @Nullable Fields field(Fields schema, String key) {
        return schema.get("properties") instanceof Fields properties && properties.get(key) instanceof Fields declared
                ? declared
                : schema.get("additionalProperties") instanceof Fields any ? any : null;
    }

    /** The object without the fields that the schema does not know, whose paths go to {@code unknown}. */
    public static Fields pruned(Fields schema, Fields object, Consumer<String> unknown) {
        return schema.isEmpty() ? object : (Fields) prune(schema, object, "", unknown);
    }

    /** The fields that pruning would drop, each as an exception with the field's path. */
    public static List<BadInputException> unknownFields(Fields schema, Fields object) {
        List<BadInputException> unknown = new ArrayList<>(0);
        pruned(
                schema,
                object,
                path -> unknown.add(new BadInputException("unknown field \"" + path + "\"").under(path)));
        return unknown;
    }

    /** The value with its defaults, which the real server also gives to what it reads from its store. */
    public static Object defaulted(Fields schema, Object value) {
        if (value instanceof List<?> list && schema.get("items") instanceof Fields items) {
            return list.stream().map(element -> defaulted(items, element)).toList();
        }
        if (!(value instanceof Fields given) || schema.isEmpty()) {
            return value;
        }
        Fields.Builder filled = Fields.builder().putAll(given);
        if (schema.get("properties") instanceof Fields properties) {
            properties.forEach((key, declared) -> filled.put(
                    key,
                    !given.keys().contains(key) && declared instanceof Fields rules ? rules.get("default") : null));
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
        boolean isObject = path.isEmpty() || Boolean.TRUE.equals(schema.get("x-kubernetes-embedded-resource"));
        boolean open = Boolean.TRUE.equals(schema.get("x-kubernetes-preserve-unknown-fields"))
                || Boolean.TRUE.equals(schema.get("additionalProperties"));
        Fields.Builder kept = Fields.builder();
        fields.forEach((key, inner) -> {
            Fields declared = field(schema, key);
            String place = path.isEmpty() ? key : path + "." + key;
            if ((isObject && OF_EVERY_OBJECT.contains(key)) || (open && declared == null)) {
                kept.put(key, inner);
            } else if (declared != null) {
                boolean dropped = Fields.NULL.equals(inner) && !Boolean.TRUE.equals(declared.get("nullable"));
                kept.put(key, dropped ? null : prune(declared, inner, place, unknown));
            } else {
                unknown.accept(place);
            }
        });
        return kept.build();
    }
}

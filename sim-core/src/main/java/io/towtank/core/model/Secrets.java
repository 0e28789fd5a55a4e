package io.towtank.core.model;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;

/** Drops the values of Secrets, so that no output or message can show them. */
public final class Secrets {
    private static final List<String> HARMLESS = List.of("apiVersion", "kind", "type", "immutable");

    private Secrets() {}

    /** The object, with the Secret that it is or any that it holds {@link #emptied}. */
    public static Fields redacted(Fields object) {
        return redacted(object, Secrets::emptied);
    }

    /** As {@link #redacted(Fields)}, with another way to empty a Secret. */
    public static Fields redacted(Fields object, UnaryOperator<Fields> empty) {
        return "Secret".equals(object.get("kind")) ? empty.apply(object) : (Fields) redactNested(object, empty);
    }

    /** Returns the same instance where nothing changes, so that shared values stay shared. */
    @SuppressWarnings("ReferenceEquality")
    private static Object redactNested(Object value, UnaryOperator<Fields> empty) {
        if (value instanceof String || value instanceof Long || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Fields fields) {
            // A reference to a Secret has its kind too, but no metadata.
            if ("Secret".equals(fields.get("kind")) && fields.has("metadata")) {
                return empty.apply(fields);
            }
            Fields result = fields;
            for (int i = 0; i < fields.size(); i++) {
                Object inner = redactNested(fields.valueAt(i), empty);
                result = inner == fields.valueAt(i) ? result : result.with(fields.keyAt(i), inner);
            }
            return result;
        }
        if (value instanceof List<?> list) {
            List<Object> result = null;
            for (int i = 0; i < list.size(); i++) {
                Object inner = redactNested(list.get(i), empty);
                if (inner != list.get(i)) {
                    result = result == null ? new ArrayList<>(list) : result;
                    result.set(i, inner);
                }
            }
            return result == null ? list : List.copyOf(result);
        }
        return value;
    }

    /** The Secret with its keys but not their values, and without its annotations, in which tools keep copies of it. */
    public static Fields emptied(Fields secret) {
        Fields.Builder result = Fields.builder();
        secret.forEach((key, value) -> {
            if (key.equals("metadata") && value instanceof Fields metadata) {
                result.put(key, emptiedMetadata(metadata));
            } else {
                // A misspelt or misplaced "stringData" holds secrets too.
                result.put(key, HARMLESS.contains(key) && !(value instanceof Fields) ? value : blank(value));
            }
        });
        return result.build();
    }

    /** The Secret {@link #emptied} of all but its values, which are in {@code data}, as the API server stores them. */
    public static Fields stored(Fields secret) {
        Fields emptied = emptied(secret);
        Fields data = Fields.EMPTY;
        for (String section : List.of("data", "stringData")) {
            if (secret.get(section) instanceof Fields values) {
                for (String key : values.keys()) {
                    Object value = values.get(key);
                    if (value != null) {
                        String text = String.valueOf(value);
                        data = data.with(
                                key,
                                section.equals("data")
                                        ? text
                                        : Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)));
                    }
                }
            } else if (secret.get(section) instanceof String || secret.get(section) instanceof List) {
                return emptied;
            }
        }
        return data.equals(blank(data))
                ? emptied
                : emptied.without("stringData").with("data", data);
    }

    private static Fields emptiedMetadata(Fields metadata) {
        Fields result = metadata.without("annotations");
        for (String misplaced : List.of("data", "stringData")) {
            Object value = result.get(misplaced);
            result = value == null ? result : result.with(misplaced, blank(value));
        }
        return result;
    }

    private static Object blank(Object value) {
        if (value instanceof Fields fields) {
            Fields.Builder keys = Fields.builder();
            fields.forEach((key, inner) -> keys.put(key, Fields.NULL.equals(inner) ? inner : ""));
            return keys.build();
        }
        return Fields.NULL.equals(value) ? value : "";
    }
}

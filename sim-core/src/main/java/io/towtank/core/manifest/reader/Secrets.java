package io.towtank.core.manifest.reader;

import io.towtank.core.model.Fields;
import java.util.List;

/** Drops what a Secret holds, so that no output or message can show it. */
public final class Secrets {
    private static final List<String> HARMLESS = List.of("apiVersion", "kind", "type", "immutable");

    private Secrets() {}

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

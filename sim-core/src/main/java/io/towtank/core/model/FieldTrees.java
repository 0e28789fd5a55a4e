package io.towtank.core.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

public final class FieldTrees {
    private FieldTrees() {}

    /** Whether one of those keys is set at any depth. Charts are full of {@code imagePullSecrets: []}, which is not. */
    public static boolean hasAny(@Nullable Object value, List<String> keys) {
        if (value instanceof Fields fields) {
            return fields.keys().stream()
                    .anyMatch(key -> keys.contains(key) ? isSet(fields.get(key)) : hasAny(fields.get(key), keys));
        }
        return value instanceof List<?> list && list.stream().anyMatch(element -> hasAny(element, keys));
    }

    private static boolean isSet(@Nullable Object value) {
        return value != null && !List.of("", false, List.of()).contains(value);
    }
}
